use std::collections::VecDeque;
use std::f32::consts::{E, TAU};
use std::rc::Rc;

use glam::{Mat4, Vec2, Vec3};

use super::goal::FocusSettings;
use super::{Focus, Focused, Moment, Pull};
use crate::blur::autofocus::grid::{REACH, Reading, samples};
use crate::blur::bokeh::Bokeh;
use crate::blur::field::{BlurModel, BlurSettings, SideSettings, StripSettings};
use crate::blur::look::{Look, LookBlend};
use crate::blur::optics::Optics;
use crate::blur::plane::{PlaneAlignment, PlaneSettings};
use crate::blur::{FocusMode, View};
use crate::choice::Choice;

const MIDDLE: Vec2 = Vec2::splat(0.5);
/// The nodes' defaults, with a size of 1.
const LOOK: Look = Look {
    plane: PlaneSettings { alignment: PlaneAlignment::View, vertical_bias: 1.0, tilt: 0.0, swing: 0.0 },
    blur: BlurSettings {
        model: BlurModel::Band,
        size: 1.0,
        near: SideSettings { range: 1.5, transition: 8.0, amount: 1.0 },
        far: SideSettings { range: 2.0, transition: 14.0, amount: 1.0 },
        f_stop: 2.8,
        miniature_scale: 87.0 / 0.012,
        strip: StripSettings { center: 0.5, range: 0.08, transition: 0.3, angle: 0.0 },
    },
    reference_distance: 0.0,
    bokeh: Bokeh { half_blade: 0.0, rotation: 0.0, anamorphic: 1.0, softness: 0.0, highlight_boost: 0.0 },
};

/// A camera in a world of boxes, with a probe as late as a real one.
struct Rig {
    focus: Focus,
    settings: FocusSettings,
    moment: Moment,
    boxes: Vec<[Vec3; 2]>,
    /// The frames that a reading takes, and the least between two: when urgent, and otherwise.
    probe: [usize; 3],
    readings: VecDeque<(usize, Reading)>,
    frame: usize,
    asked: usize,
    signals: usize,
}

const PROBES: [[usize; 3]; 2] = [[3, 2, 5], [1, 2, 6]];

impl Rig {
    fn new(mode: FocusMode) -> Self {
        Self {
            focus: Focus::default(),
            settings: FocusSettings {
                mode,
                screen_position: MIDDLE,
                range: 0.0..=f32::MAX,
                distance: 10.0,
                point: Vec3::NEG_Z * 10.0,
                targets: vec![],
                offset: Vec3::ZERO,
                keeps_targets_sharp: true,
                smoothing: 0.15,
            },
            moment: Moment {
                view: View::at_origin(),
                delta: 1.0 / 60.0,
                real_delta: 1.0 / 60.0,
                has_probe: true,
                is_instant: false,
                lens_weight: 0.0,
                fits_targets: false,
            },
            boxes: vec![],
            probe: PROBES[0],
            readings: VecDeque::new(),
            frame: 100,
            asked: 0,
            signals: 0,
        }
    }

    fn depth_at(&self, screen: Vec2) -> f32 {
        let view = &self.moment.view;
        let ray = view.transform.transform_vector3(view.unproject(screen, 1.0));
        let hit = |corners: &[Vec3; 2]| {
            let [a, b] = corners.map(|corner| (corner - view.position()) / ray);
            let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
            (enters <= leaves && enters > view.near).then_some(enters)
        };
        self.boxes.iter().filter_map(hit).fold(f32::INFINITY, f32::min)
    }

    fn step(&mut self) -> Focused {
        self.frame += 1;
        if let Some((_, reading)) = self.readings.pop_front_if(|(due, _)| *due <= self.frame) {
            self.focus.observe(reading, &self.settings);
        }
        let focused = self.focus.step(&self.settings, &self.moment);
        let aim = self.focus.aim(&self.moment.view, &self.settings);
        if self.settings.is_automatic()
            && self.frame - self.asked >= self.probe[if aim.is_urgent { 1 } else { 2 }]
        {
            let depths = samples(REACH, 1).map(|sample| self.depth_at(aim.screen(sample))).collect();
            self.readings.push_back((self.frame + self.probe[0], Reading { aim, depths }));
            self.asked = self.frame;
        }
        self.signals += usize::from(focused.has_settled);
        focused
    }

    /// The depth of the focus after these frames.
    fn run(&mut self, frames: usize) -> f32 {
        let last = (0..frames).map(|_| self.step()).last().unwrap();
        self.moment.view.depth_of(last.point)
    }

    fn optics(&mut self) -> Optics {
        let focused = self.step();
        Optics::blending(&[(LOOK, 1.0)], &self.moment.view, &focused).unwrap()
    }

    /// The blur of what fills the middle of the next frame, and of what is far behind that.
    fn blurs(&mut self) -> (f32, f32) {
        let (field, depth) = (self.optics().field, self.depth_at(MIDDLE));
        let round =
            samples(1, 2).map(|corner| self.depth_at(MIDDLE + corner.as_vec2() * Vec2::new(0.008, 0.016)));
        let fills = round.into_iter().all(|other| (other / depth - 1.0).abs() < 0.1);
        (
            if fills { field.radius_at(Vec3::NEG_Z * depth).abs() } else { 0.0 },
            field.radius_at(Vec3::NEG_Z * 400.0),
        )
    }

    fn look(&mut self, eye: Vec3, at: Vec3) {
        self.moment.view = View::looking(eye, at, Vec3::Y);
    }
}

fn block(center: Vec3, size: Vec3) -> [Vec3; 2] {
    [center - size / 2.0, center + size / 2.0]
}

fn wall(depth: f32) -> [Vec3; 2] {
    block(Vec3::NEG_Z * (depth + 0.5), Vec3::new(900.0, 900.0, 1.0))
}

fn ground() -> [Vec3; 2] {
    block(Vec3::NEG_Y * 0.5, Vec3::new(9000.0, 1.0, 9000.0))
}

fn assert_near(measured: f32, expected: f32, tolerance: f32) {
    assert!((measured - expected).abs() <= tolerance, "{measured} is not {expected}");
}

#[test]
fn targets_win_over_every_mode() {
    for (mode, alone) in [(FocusMode::Auto, 30.0), (FocusMode::Point, 10.0), (FocusMode::Distance, 7.0)] {
        let mut rig = Rig::new(mode);
        (rig.boxes, rig.settings.distance) = (vec![wall(30.0)], 7.0);
        assert_near(rig.run(9), alone, 1e-3);
        rig.settings.targets = vec![(5, Vec3::NEG_Z * 2.0), (6, Vec3::NEG_Z * 4.0)];
        assert_near(rig.run(200), 3.0, 1e-3);
    }
}

#[test]
fn easing_is_the_same_at_any_frame_rate_and_settles_once() {
    for rate in [10, 60, 240] {
        let mut rig = Rig::new(FocusMode::Point);
        (rig.settings.smoothing, rig.moment.delta, rig.moment.real_delta) =
            (0.5, 1.0 / rate as f32, 1.0 / rate as f32);
        rig.run(1);
        rig.settings.point.z = -20.0;
        assert_near(rig.run(rate / 2), 20.0 - 10.0 / E, 1e-3);
        assert_eq!(rig.signals, 0);
        rig.run(rate * 9);
        assert_eq!(rig.signals, 1);
    }
}

#[test]
fn a_lens_eases_in_one_over_the_distance() {
    let mut rig = Rig::new(FocusMode::Distance);
    (rig.settings.distance, rig.settings.smoothing, rig.moment.lens_weight) = (3.0, 0.5, 1.0);
    rig.run(1);
    rig.settings.distance = 20.0;
    assert_near(1.0 / rig.run(30), 1.0 / 20.0 + (1.0 / 3.0 - 1.0 / 20.0) / E, 1e-4);
}

#[test]
fn a_keyed_distance_is_followed_and_one_that_flickers_is_smoothed() {
    let mut rig = Rig::new(FocusMode::Distance);
    rig.run(2);
    for frame in 0..30 {
        rig.settings.distance += 0.3;
        assert_near(rig.run(1), rig.settings.distance, if frame == 0 { 0.3 } else { 1e-4 });
    }
    assert_eq!(rig.signals, 0);
    rig.run(10);
    assert_eq!(rig.signals, 1);
    for distance in [9.0, 29.0].repeat(20) {
        rig.settings.distance = distance;
        assert_near(rig.run(1), 19.0, 2.0);
    }
}

#[test]
fn a_target_that_stays_is_sharp_while_another_comes_in_evenly() {
    let mut rig = Rig::new(FocusMode::Auto);
    let [near, middle, far] = [3.0, 9.0, 20.0].map(|depth| Vec3::NEG_Z * depth);
    (rig.settings.targets, rig.settings.smoothing) = (vec![(5, near), (6, middle)], 0.5);
    let mut before = rig.optics().field.radius_at(far);
    rig.settings.targets.push((7, far));
    for _ in 0..240 {
        let field = rig.optics().field;
        assert_near(field.radius_at(near), 0.0, 1e-5);
        assert_near(std::mem::replace(&mut before, field.radius_at(far)), before, 0.03);
    }
    assert_near(before, 0.0, 1e-3);
}

#[test]
fn it_settles_on_a_target_that_keeps_walking() {
    let mut rig = Rig::new(FocusMode::Point);
    rig.run(1);
    for frame in 0..300 {
        rig.settings.targets = vec![(5, Vec3::NEG_Z * (20.0 + frame as f32 * 0.1))];
        rig.run(1);
    }
    assert_eq!(rig.signals, 1);
}

#[test]
fn a_pull_keeps_to_its_curve_and_ends_settled() {
    let mut rig = Rig::new(FocusMode::Point);
    rig.run(1);
    rig.focus.pull(Pull { seconds: 0.99, curve: Rc::new(|time| (time * 0.99).powi(2)) });
    (rig.settings.mode, rig.settings.distance) = (FocusMode::Distance, 30.0);
    assert_near(rig.run(30), 15.0, 1e-3);
    rig.run(29);
    assert_eq!(rig.signals, 0);
    assert_eq!((rig.run(1), rig.signals), (30.0, 1));
}

#[test]
fn a_pull_does_not_start_from_a_depth_that_was_never_seen() {
    for is_timed in [false, true] {
        let mut rig = Rig::new(FocusMode::Auto);
        rig.run(1);
        if is_timed {
            rig.focus.pull(Pull { seconds: 0.5, curve: Rc::new(|time| time) });
        }
        rig.settings.targets = vec![(5, Vec3::NEG_Z * 60.0)];
        assert_eq!((rig.run(1), rig.run(40), rig.signals), (60.0, 60.0, 1));
    }
}

#[test]
fn the_distance_stays_blurred_as_roofs_go_by() {
    for (speed, probe) in [6.0, 18.0].into_iter().flat_map(|speed| PROBES.map(|probe| (speed, probe))) {
        let mut rig = Rig::new(FocusMode::Auto);
        rig.probe = probe;
        rig.boxes = (0..9)
            .map(|house| block(Vec3::new(house as f32 * 8.0, 0.0, 3.0), Vec3::new(5.0, 12.0, 4.0)))
            .collect();
        rig.boxes.push(ground());
        for frame in 0..180 {
            let at = Vec3::X * speed * (frame - 30).max(0) as f32 / 60.0;
            rig.look(at + Vec3::new(0.0, 20.0, 20.0), at);
            // Half as far again as the ground in the middle, where a still camera gives 0.87.
            let distance = rig.optics().field.radius_at(Vec3::NEG_Z * 42.4);
            assert!(frame < 30 || distance > 0.6, "{speed} {probe:?} {frame}: {distance}");
        }
    }
}

#[test]
fn autofocus_holds_over_sky_wires_and_edges() {
    let mut rig = Rig::new(FocusMode::Auto);
    // A column of samples is this wide at 2 m.
    let column = 0.008 * 4.0 * 30_f32.to_radians().tan();
    let mut see = |columns: f32, has_wall: bool| {
        let near = [Vec3::new(-2.5 * column, -9.0, -2.001), Vec3::new((columns - 2.5) * column, 9.0, -2.0)];
        rig.boxes = [near].into_iter().chain(has_wall.then(|| wall(30.0))).collect();
        rig.run(150).round()
    };
    assert_eq!(see(1.0, true), 30.0, "a wire");
    assert_eq!(see(0.0, false), 30.0, "the sky");
    assert_eq!(see(3.0, true), 30.0, "an edge coming in");
    assert_eq!(see(4.0, true), 2.0);
    assert_eq!(see(2.0, true), 2.0, "the edge going back");
}

#[test]
fn autofocus_takes_what_there_is_and_blurs_nothing_without_it() {
    let mut rig = Rig::new(FocusMode::Auto);
    assert_eq!((0..30).map(|_| rig.step().strength).sum::<f32>(), 0.0);
    rig.boxes = vec![
        block(Vec3::new(20.0, 5.0, -40.0), Vec3::new(8.0, 8.0, 0.01)),
        block(Vec3::NEG_Z, Vec3::splat(0.1)),
    ];
    rig.settings.range = 2.0..=100.0;
    assert_near(rig.run(30), 40.0, 0.1);
    assert_eq!(rig.step().strength, 1.0);
    rig.settings.range = 2.0..=30.0;
    rig.run(30);
    assert_eq!(rig.step().strength, 0.0);
}

#[test]
fn snapping_in_every_frame_still_focuses() {
    let mut rig = Rig::new(FocusMode::Auto);
    rig.boxes = vec![wall(30.0)];
    for _ in 0..30 {
        rig.focus.snap();
        rig.step();
    }
    assert_eq!((rig.run(1), rig.step().strength), (30.0, 1.0));
}

/// A seeded number from 0 to 1.
fn random(seed: u32, index: u32) -> f32 {
    let mixed =
        (seed.wrapping_mul(747_796_405) ^ index.wrapping_mul(2_891_336_453)).wrapping_mul(277_803_737);
    ((mixed ^ (mixed >> 15)).wrapping_mul(2_246_822_519) >> 8) as f32 / 16_777_216.0
}

#[test]
fn what_the_camera_looks_at_is_sharp_along_any_path() {
    let mut faults = vec![];
    for (seed, probe) in (0..24).flat_map(|seed| PROBES.map(|probe| (seed, probe))) {
        for path in ["orbit", "dolly", "zoom", "cuts", "pan", "scroll"] {
            let mut rig = Rig::new(FocusMode::Auto);
            rig.probe = probe;
            for house in 0..20 {
                let [x, z, height] = [0, 1, 2].map(|part| random(seed, house * 3 + part));
                let place = Vec3::new(x * 60.0 - 30.0, 0.0, z * 60.0 - 30.0);
                rig.boxes.push(block(place, Vec3::new(5.0, 6.0 + 22.0 * height, 5.0)));
            }
            rig.boxes.extend((seed % 3 > 0).then(ground));
            let (mut worst, mut distance) = (0.0_f32, 0.0);
            for frame in 0..120 {
                let (time, turn) = (frame as f32 / 60.0, random(seed, 99) * TAU);
                let eye = |turn: f32, away: f32| Vec3::new(turn.cos(), 0.9, turn.sin()).normalize() * away;
                let aside = Vec3::new(turn.sin(), 0.0, turn.cos());
                let shot = random(seed, 100 + frame / 40);
                match path {
                    "orbit" => rig.look(eye(turn + time * 1.5, 40.0), Vec3::ZERO),
                    "dolly" => rig.look(eye(turn, 40.0) + aside * time * 12.0, aside * time * 12.0),
                    "zoom" => {
                        rig.look(eye(turn, 30.0 + 90.0 * (0.5 - (time - 1.0).abs()).max(0.0)), Vec3::ZERO)
                    }
                    "cuts" => rig.look(eye(shot * 99.0, 30.0 + shot * 50.0), aside * shot * 9.0),
                    "pan" => rig.look(eye(turn, 40.0), aside * (time * 3.0).sin() * 15.0),
                    _ => {
                        let at = aside * (time - 0.7).clamp(0.0, 0.6) * 60.0;
                        rig.look(eye(turn, 40.0) + at, at);
                    }
                }
                let blurs = rig.blurs();
                (worst, distance) = (worst.max(blurs.0), distance + blurs.1 / 120.0);
            }
            if worst > 0.25 || distance < 0.6 {
                faults.push(format!(
                    "{path} {seed} {probe:?}: the subject {worst:.2}, the distance {distance:.2}"
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_followed_subject_stays_sharp_before_a_blurred_world() {
    for probe in PROBES {
        for velocity in [Vec3::NEG_Z * 40.0, Vec3::NEG_Z * 3.0, Vec3::X * 4.0] {
            let mut rig = Rig::new(FocusMode::Auto);
            rig.probe = probe;
            for frame in 0..180 {
                // It stops for a while, and sets off again.
                let at = Vec3::Y + velocity * (frame.min(80) + (frame - 120).max(0)) as f32 / 60.0;
                rig.boxes = vec![ground(), block(at, Vec3::new(0.8, 2.0, 0.8))];
                rig.look(at + Vec3::new(0.0, 1.0, 6.0), at + Vec3::Y * 0.4);
                let field = rig.optics().field;
                let [subject, behind] = [5.6, 16.0].map(|depth| field.radius_at(Vec3::NEG_Z * depth).abs());
                assert!(
                    subject < 0.25 && (frame < 40 || behind > 0.45),
                    "{probe:?} {velocity} {frame}: {subject} {behind}"
                );
            }
        }
    }
}

#[test]
fn looks_blend_with_no_jump_between_any_models_and_planes() {
    let mut rig = Rig::new(FocusMode::Point);
    let focused = rig.step();
    let looks = BlurModel::ALL.iter().flat_map(|model| {
        [(PlaneAlignment::View, 14.0), (PlaneAlignment::Ground, 0.5)].map(|(alignment, transition)| Look {
            plane: PlaneSettings { alignment, ..LOOK.plane },
            blur: BlurSettings {
                model: *model,
                far: SideSettings { transition, ..LOOK.blur.far },
                ..LOOK.blur
            },
            ..LOOK
        })
    });
    let (looks, view) = (looks.collect::<Vec<_>>(), View::looking(Vec3::Y * 8.0, focused.point, Vec3::Y));
    let points: Vec<Vec3> = samples(4, 1)
        .map(|at| view.unproject(MIDDLE + at.as_vec2() / 9.0, 2.0 * 1.6_f32.powi(at.x + 4)))
        .collect();
    let radii = |looks: &[(Look, f32)]| {
        let field = Optics::blending(looks, &view, &focused).unwrap().field;
        points.iter().map(|point| field.radius_at(*point)).collect::<Vec<_>>()
    };
    for (from, to) in looks.iter().flat_map(|from| looks.iter().map(move |to| (from, to))) {
        let mut blend = LookBlend::default();
        blend.step(0, *from, 1.0, 0.0);
        let mut before = radii(&blend.looks);
        // A third look cuts the first blend short.
        for frame in 0..101 {
            blend.step(1 + u64::from(frame >= 40), if frame < 40 { looks[2] } else { *to }, 1.0, 1.0 / 60.0);
            let now = radii(&blend.looks);
            let change: f32 =
                now.iter().zip(&before).map(|(a, b)| (a - b).abs()).sum::<f32>() / now.len() as f32;
            assert!(change < 0.08, "{change} in frame {frame} from {from:?} to {to:?}");
            before = now;
        }
        assert_eq!(before, radii(&[(*to, 1.0)]));
    }
}

#[test]
fn a_reference_distance_keeps_the_picture_through_a_zoom() {
    for (model, is_orthographic) in
        [BlurModel::Band, BlurModel::Lens].into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let look = Look { reference_distance: 30.0, blur: BlurSettings { model, ..LOOK.blur }, ..LOOK };
        let [close, far] = [15.0, 80.0].map(|size: f32| {
            let mut rig = Rig::new(FocusMode::Distance);
            rig.settings.distance = if is_orthographic { 100.0 } else { size };
            let half = size / 2.0;
            if is_orthographic {
                let projection = Mat4::orthographic_rh_gl(-half, half, -half, half, 0.1, 999.0);
                rig.moment.view = View { projection, size, ..rig.moment.view };
            }
            let focused = rig.step();
            let field = Optics::blending(&[(look, 1.0)], &rig.moment.view, &focused).unwrap().field;
            field.radius_at(focused.point + Vec3::NEG_Z * size * 0.1)
        });
        assert!(close > 0.05 && close < 0.95, "{close}");
        assert_near(far, close, 1e-4);
    }
}
