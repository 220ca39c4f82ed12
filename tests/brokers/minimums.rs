//! A topic with fewer replicas than its minimum ISR.

use std::time::Duration;

use lagwatch::model::Survey;

use crate::scene::{Scene, with_minimum};

const UNDER: &str = "partitions_under_min_isr";

fn survey<const MINIMUM: u32, const CAPS: bool>(survey: &mut Survey) {
    with_minimum(survey, MINIMUM);
    survey.caps_min_isr = vec![(1, CAPS)];
}

#[test]
fn it_is_no_fault_where_the_leader_lowers_the_minimum() {
    let mut scene = Scene::new("");
    scene.survey = survey::<4, true>;
    scene.minutes(5);
    assert_eq!((scene.report().topics[0].under_min_isr, scene.holds(UNDER)), (Some(0), false));
}

#[test]
fn elsewhere_it_pages_from_the_raising_of_the_minimum_until_a_write_gets_through() {
    let mut scene = Scene::new("");
    (scene.survey, scene.ends) = (survey::<2, false>, [50, 50]);
    scene.minutes(2);
    scene.survey = survey::<4, false>;
    for (ends, pages) in [([50, 50], true), ([50, 51], false)] {
        scene.ends = ends;
        for _ in 0..2 {
            scene.minutes(5);
            assert_eq!((scene.report().topics[0].under_min_isr, scene.holds(UNDER)), (Some(2), pages));
            scene.restart(Duration::ZERO, "");
        }
    }
}
