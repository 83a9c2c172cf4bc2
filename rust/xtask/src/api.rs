//! `cargo xtask api`: the part of Godot's API that the library is bound to.
//!
//! The godot crate looks up every method that it knows at start, and panics if one is missing. So it
//! is given only those in `used.txt`, which also makes the library smaller and quicker to build.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::files::shell;

const FOLDER: &str = "rust/extension/api";
const CARGO_CONFIG: &str = ".cargo/config.toml";
const VARIABLE: &str = "GDRUST_GODOT_API_JSON";
/// What the crate's generator does not read, or only copies into comments.
const UNREAD: [&str; 6] = [
    "description",
    "brief_description",
    "properties",
    "members",
    "global_constants",
    "builtin_class_member_offsets",
];

/// Each class, with its methods and signals.
type Members<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

pub fn write() -> Result<()> {
    let shell = shell()?;
    let (path, json) = generated()?;
    for old in shell.read_dir(FOLDER)?.iter().filter(|old| old.extension().is_some_and(|it| it == "json")) {
        shell.remove_path(old)?;
    }
    shell.write_file(&path, json)?;
    let config = shell.read_file(CARGO_CONFIG)?;
    let line = config.lines().find(|line| line.starts_with(VARIABLE)).context("the variable is gone")?;
    shell.write_file(CARGO_CONFIG, config.replace(line, &setting(&path)))?;
    println!("Wrote {path}");
    Ok(())
}

fn setting(path: &str) -> String {
    format!("{VARIABLE} = {{ value = \"{path}\", relative = true, force = true }}")
}

/// The path and the text. The name holds a checksum, since only a new name makes cargo bind again.
fn generated() -> Result<(String, String)> {
    let json = cut_down(&shell()?.read_file(format!("{FOLDER}/used.txt"))?)?;
    Ok((format!("{FOLDER}/godot-{:.8x}.json", Sha256::digest(&json)), json))
}

fn entries(list: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let lines = list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split_once('.').map_or((line, None), |(class, member)| (class, Some(member))))
}

fn items<'a>(parent: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    parent[key].as_array().into_iter().flatten()
}

fn name(item: &Value) -> &str {
    item["name"].as_str().unwrap_or_default()
}

fn retain(parent: &mut Value, key: &str, keeps: impl FnMut(&Value) -> bool) {
    if let Some(Value::Array(list)) = parent.get_mut(key) {
        list.retain(keeps);
    }
}

/// The listed members, and every class that they or their classes need.
fn needed<'a>(api: &'a Value, list: &'a str) -> Result<Members<'a>> {
    let classes: BTreeMap<&str, &Value> = items(api, "classes").map(|class| (name(class), class)).collect();
    let (mut members, mut named) = (Members::new(), vec![]);
    for (class_name, member_name) in entries(list) {
        let class = classes.get(class_name).with_context(|| format!("Godot has no class {class_name}."))?;
        named.push(class_name);
        let Some(member_name) = member_name else { continue };
        let member =
            items(class, "methods").chain(items(class, "signals")).find(|it| name(it) == member_name);
        let member = member.with_context(|| {
            format!("{class_name} has no {member_name} of its own. List it under the class that declares it.")
        })?;
        let is_new = members.entry(class_name).or_default().insert(member_name);
        ensure!(is_new, "{class_name}.{member_name} is listed twice.");
        // Types are written as `Node`, `typedarray::Node` or `enum::Node.ProcessMode`.
        let types = items(member, "arguments").chain([&member["return_value"]]);
        let unwrapped = types.filter_map(|it| it["type"].as_str()?.rsplit(':').next());
        named.extend(unwrapped.filter_map(|it| it.split('.').next()));
    }
    while let Some(class_name) = named.pop() {
        if let Some(class) = classes.get(class_name) {
            members.entry(class_name).or_default();
            named.extend(class["inherits"].as_str());
        }
    }
    Ok(members)
}

fn cut_down(list: &str) -> Result<String> {
    let whole: Value = serde_json::from_str(&gdextension_api::version_4_6::load_extension_api_json())?;
    let members = needed(&whole, list)?;
    let mut api = whole.clone();
    for key in ["classes", "singletons"] {
        retain(&mut api, key, |class| members.contains_key(name(class)));
    }
    for class in api["classes"].as_array_mut().into_iter().flatten() {
        let kept = &members[name(class)];
        for key in ["methods", "signals"] {
            retain(class, key, |member| kept.contains(name(member)));
        }
    }
    retain(&mut api, "native_structures", |structure| name(structure) == "ObjectID");
    strip(&mut api);
    Ok(one_item_a_line(&api))
}

fn strip(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, _| !UNREAD.contains(&key.as_str()));
            fields.values_mut().for_each(strip);
        }
        Value::Array(items) => items.iter_mut().for_each(strip),
        _ => {}
    }
}

/// So that a change to one class is a change to one line.
fn one_item_a_line(api: &Value) -> String {
    let field = |(key, value): (&String, &Value)| match value.as_array() {
        Some(items) => {
            format!(
                "{}:[\n{}\n]",
                json!(key),
                items.iter().map(Value::to_string).collect::<Vec<_>>().join(",\n")
            )
        }
        None => format!("{}:{value}", json!(key)),
    };
    format!("{{\n{}\n}}\n", api.as_object().into_iter().flatten().map(field).collect::<Vec<_>>().join(",\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::{self, root};

    #[test]
    fn the_bound_api_is_up_to_date() -> Result<()> {
        let (shell, (path, json)) = (shell()?, generated()?);
        let is_current = shell.read_file(&path).is_ok_and(|found| found == json)
            && shell.read_file(CARGO_CONFIG)?.contains(&setting(&path));
        ensure!(is_current, "The bound API is stale. Run `cargo xtask api`.");
        Ok(())
    }

    #[test]
    fn every_listed_member_is_used() -> Result<()> {
        let (shell, folder) = (shell()?, root().join("rust/extension/src"));
        let source: String = files::below(&folder)?
            .iter()
            .map(|file| shell.read_file(folder.join(file)))
            .collect::<Result<_, _>>()?;
        let words: BTreeSet<&str> = source.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
        let list = shell.read_file(format!("{FOLDER}/used.txt"))?;
        let (_, ours) = list.split_once("# Diorama").context("the heading is gone")?;
        let is_used = |member: &str| words.contains(member) || words.contains(&*format!("{member}_ex"));
        let unused: Vec<_> = entries(ours)
            .filter(|(_, member)| member.is_some_and(|member| !is_used(member.trim_start_matches('_'))))
            .collect();
        ensure!(unused.is_empty(), "Nothing uses {unused:?}. Take them out of used.txt.");
        Ok(())
    }

    #[test]
    fn one_line_brings_what_its_method_needs() -> Result<()> {
        let api: Value = serde_json::from_str(&cut_down("# A comment.\r\nMultiMesh.get_mesh\r\n")?)?;
        let classes: BTreeSet<&str> = items(&api, "classes").map(name).collect();
        assert_eq!(classes, ["Mesh", "MultiMesh", "Object", "RefCounted", "Resource"].into());
        let methods = items(&api, "classes").flat_map(|class| items(class, "methods"));
        assert_eq!(methods.map(name).collect::<Vec<_>>(), ["get_mesh"]);
        assert!(cut_down("MultiMesh.get_rid").unwrap_err().to_string().contains("class that declares it"));
        Ok(())
    }
}
