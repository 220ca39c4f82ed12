//! What is a dip, and whose.

use lagwatch::model::{BrokerId, Role};

use crate::scene::{Scene, partition};

const ALL: &[BrokerId] = &[1, 2, 3];

/// The live brokers, and each partition's leader and ISR.
type View<'a> = (&'a [BrokerId], [(BrokerId, &'a [BrokerId]); 2]);

/// Gives each broker's dips, and whether any was ever suspected as a leader. With no live broker, nothing answers.
fn play(views: &[View<'_>]) -> (Vec<usize>, bool) {
    let (mut scene, mut blames_a_leader, mut epoch) = (Scene::new(""), false, 0);
    scene.poll();
    for &(up, partitions) in views {
        (scene.is_reachable, epoch) = (!up.is_empty(), epoch + i32::from(up.is_empty()));
        if scene.is_reachable {
            (scene.up, scene.partitions) = (up.into(), partitions.map(|(leader, isr)| partition(leader, isr)).into());
            scene.partitions.iter_mut().for_each(|partition| partition.leader_epoch = Some(epoch));
        }
        scene.poll();
        blames_a_leader |= scene.report().brokers.iter().any(|broker| broker.suspect == Some(Role::Leader));
    }
    (scene.report().brokers.iter().map(|broker| broker.recent_dips).collect(), blames_a_leader)
}

#[test]
fn dips_that_alternate_between_partitions_of_one_pair_each_count() {
    let (first, second): (View<'_>, View<'_>) = ((ALL, [(1, &[1, 2]), (1, ALL)]), (ALL, [(1, ALL), (1, &[1, 2])]));
    assert_eq!(play(&[first, second, first, second]), (vec![0, 0, 4], false));
    let both: View<'_> = (ALL, [(1, &[1, 2]); 2]);
    assert_eq!(play(&[first, both, second]), (vec![0, 0, 1], false), "one dip that spreads and recedes");
}

#[test]
fn the_last_broker_in_sync_is_not_blamed_for_the_followers_that_it_comes_back_to() {
    let views: [View<'_>; 5] = [
        (&[1], [(1, &[1]); 2]),
        (&[2, 3], [(0, &[1]); 2]),
        (ALL, [(1, &[1]); 2]),
        (ALL, [(1, &[1, 2]); 2]),
        (ALL, [(1, ALL); 2]),
    ];
    assert_eq!(play(&views), (vec![0, 1, 1], false));
}

#[test]
fn nor_is_the_first_leader_after_the_whole_cluster_was_down() {
    assert_eq!(play(&[(&[], [(1, ALL); 2]), (ALL, [(1, &[1]); 2]), (ALL, [(1, ALL); 2])]), (vec![0, 1, 1], false));
}

#[test]
fn one_time_down_is_one_dip_however_often_the_leaders_change() {
    let led_by = |leader| -> View<'_> { (&[1, 2], [(leader, &[1, 2]); 2]) };
    assert_eq!(play(&[1, 2, 1, 2, 1].map(led_by)), (vec![0, 0, 1], false));
}

#[test]
fn a_broker_that_keeps_crashing_and_a_leader_that_keeps_dropping_are_still_named() {
    let whole: View<'_> = (ALL, [(1, ALL); 2]);
    assert_eq!(play(&[(&[2, 3][..], [(2, &[2, 3][..]); 2]), whole].repeat(3)), (vec![3, 0, 0], false));
    assert_eq!(play(&[(ALL, [(1, &[1][..]); 2]), whole].repeat(3)), (vec![3, 0, 0], true));
}
