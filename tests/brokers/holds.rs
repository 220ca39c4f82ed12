//! A hold counts only time in which the fault could be seen.

use std::time::Duration;

use crate::scene::Scene;

/// A broker is down for a minute before the gap.
fn holds_just_after(gap: impl Fn(&mut Scene)) -> bool {
    let mut scene = Scene::new("");
    scene.up = vec![1, 2];
    scene.minutes(1);
    assert!(!scene.holds("broker_down"));
    gap(&mut scene);
    scene.poll();
    let at_once = scene.holds("broker_down");
    scene.minutes(6);
    assert!(scene.holds("broker_down"));
    gap(&mut scene);
    scene.poll();
    assert!(scene.holds("broker_down"), "a verdict stands through the gap");
    at_once
}

#[test]
fn a_hold_starts_again_after_the_cluster_was_unreachable() {
    assert!(!holds_just_after(|scene| {
        scene.is_reachable = false;
        scene.minutes(30);
        assert!(scene.holds("cluster_unreachable"));
        scene.is_reachable = true;
    }));
}

#[test]
fn a_hold_starts_again_after_lagwatch_was_down_or_suspended() {
    assert!(!holds_just_after(|scene| scene.restart(Duration::from_mins(30), "")));
    assert!(!holds_just_after(|scene| scene.now = scene.now + Duration::from_mins(30)));
}

#[test]
fn holds_run_on_through_quick_restarts() {
    for (is_reachable, condition) in [(true, "broker_down"), (false, "cluster_unreachable")] {
        let mut scene = Scene::new("");
        (scene.up, scene.is_reachable) = (vec![1, 2], is_reachable);
        for _ in 0..40 {
            scene.restart(Duration::ZERO, "");
            scene.poll();
        }
        assert!(scene.holds(condition), "{condition}");
    }
}
