//! Reads the log that `godot_project/tests/suite.gd` writes.

use anyhow::{Result, ensure};
use serde::Deserialize;
use xtask::engine::Log;

#[derive(Deserialize)]
enum Record {
    Case(String),
    /// What was measured, its value (None for NaN), and the least and most that it may be.
    Check(String, Option<f64>, f64, f64),
    /// Exactly one error or warning in this case holds this text.
    Expect(String),
    /// The engine that runs it cannot do this case, for this reason.
    Skip(String),
    Report(String),
    Done,
}

#[derive(Default)]
struct Case {
    name: String,
    checks: usize,
    expected: Vec<String>,
}

/// A whole engine has no excuse to skip anything.
pub fn judge(log: &Log) -> Result<()> {
    let skips = judge_allowing_skips(log)?;
    ensure!(skips.is_empty(), "skipped {skips:?}");
    Ok(())
}

/// Returns each case that was skipped, with the reason.
pub fn judge_allowing_skips(log: &Log) -> Result<Vec<String>> {
    let mut skips = vec![];
    let (mut faults, mut case, mut done) = (vec![], None::<Case>, false);
    let mut lines = log.0.lines().peekable();
    while let Some(line) = lines.next() {
        let name = case.as_ref().map_or("outside the cases".into(), |case| case.name.clone());
        match (line.strip_prefix("@ ").map(serde_json::from_str).transpose()?, &mut case) {
            (Some(Record::Check(what, measured, least, most)), Some(case)) => {
                case.checks += 1;
                if !measured.is_some_and(|measured| (least..=most).contains(&measured)) {
                    faults.push(format!(
                        "{name}: {what} is {:.4}, not {least:.4} to {most:.4}",
                        measured.unwrap_or(f64::NAN)
                    ));
                }
            }
            (Some(Record::Expect(text)), Some(case)) => case.expected.push(text),
            (Some(Record::Skip(reason)), Some(case)) => {
                case.checks += 1;
                skips.push(format!("{name}, since {reason}"));
            }
            (Some(Record::Report(text)), _) => println!("{name}: {text}"),
            (Some(record), _) => {
                if let Some(ended) = case.take() {
                    faults.extend((ended.checks == 0).then(|| format!("{name}: checked nothing")));
                    faults.extend(ended.expected.iter().map(|text| format!("{name}: never said {text:?}")));
                }
                done = matches!(record, Record::Done);
                if let Record::Case(name) = record {
                    case = Some(Case { name, ..Case::default() });
                }
            }
            (None, case) if Log::is_complaint(line) => {
                let expected = case.as_mut().and_then(|case| {
                    let at = case.expected.iter().position(|text| line.contains(text))?;
                    Some(case.expected.remove(at))
                });
                faults.extend(
                    expected.is_none().then(|| format!("{name}: {line}\n{}", lines.peek().unwrap_or(&""))),
                );
            }
            (None, _) => {}
        }
    }
    faults.dedup();
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    ensure!(done, "The suite did not finish:\n{}", log.0);
    Ok(skips)
}

pub fn rejects_what_it_should() -> Result<()> {
    let good = "@ {\"Case\":\"a\"}\n@ {\"Expect\":\"bad x\"}\nERROR: bad x\n@ {\"Check\":[\"w\",1,0,2]}\n@ \"Done\"\n";
    judge(&Log(good.into()))?;
    for (from, to) in [
        ("\",1,", "\",3,"),
        ("\",1,", "\",null,"),
        ("ERROR: bad x\n", ""),
        ("ERROR: bad x\n", "ERROR: bad x\nERROR: bad x\n"),
        ("@ {\"Check", "{\"Check"),
        ("@ \"Done\"\n", ""),
        ("@ \"Done\"\n", "@ {\"Skip\":\"why\"}\n@ \"Done\"\n"),
        ("@ \"Done\"\n", "@ \"Done\"\n1 RID was leaked\n"),
    ] {
        ensure!(judge(&Log(good.replace(from, to))).is_err(), "{to:?} in place of {from:?} passed");
    }
    Ok(())
}
