//! The file, with real SQLite. tests/product/state.rs has what needs the running daemon.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use prometheus::IntGauge;
use tempfile::tempdir;

use super::*;
use crate::config::StorageSettings;
use crate::model::{Cause, Detail, Event, Loss, Piece, Time};
use crate::stored;

const NOW: Time = Time(1_800_000_000_000);

fn open(folder: &Path) -> Result<Store, Error> {
    Store::open(&StorageSettings { path: Some(folder.to_owned()) }, IntGauge::new("healthy", "-").unwrap(), NOW)
}

fn owner(cluster_id: &str) -> Owner {
    Owner { name: "prod".into(), cluster_id: Some(cluster_id.into()) }
}

fn loss(to_offset: i64) -> Event {
    let loss = Loss {
        group: "billing".into(),
        topic: "orders".into(),
        partition: 0,
        cause: Cause::Deleted,
        from_offset: 0,
        to_offset,
        at_least: 0,
        at_most: to_offset as u64,
        still_on_disk: 0,
        on_disk_until: None,
    };
    Event { time: NOW, detail: Detail::Loss(loss) }
}

fn broker_down(broker: i32) -> Event {
    Event { time: NOW, detail: Detail::BrokerDown { broker } }
}

fn all(store: &Store) -> Vec<Entry> {
    store.events(&Filter { limit: usize::MAX, ..Filter::default() }).unwrap()
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn an_episode_is_updated_in_place_across_a_restart() {
    let folder = tempdir().unwrap();
    open(folder.path()).unwrap().commit(&owner("a"), &[loss(10), broker_down(1)], Vec::new(), NOW);
    let store = open(folder.path()).unwrap();
    assert_eq!(store.commit(&owner("a"), &[loss(25), broker_down(2)], Vec::new(), NOW), [&broker_down(2)]);
    let entries = all(&store);
    assert_eq!(entries.iter().map(|entry| entry.id).collect::<Vec<_>>(), [3, 2, 1]);
    assert_eq!(entries[2].fields["at_most"], 25);
}

#[test]
fn each_cluster_id_keeps_its_own_checkpoint() {
    let folder = tempdir().unwrap();
    let store = open(folder.path()).unwrap();
    let (kept, deleted) = (Piece::Group("kept".into()), Piece::Topic("deleted".into()));
    store.commit(&owner("a"), &[], vec![(kept.clone(), Some(vec![1])), (deleted.clone(), Some(vec![2]))], NOW);
    store.commit(&owner("b"), &[], vec![(kept.clone(), Some(vec![3]))], NOW);
    store.commit(&owner("a"), &[], vec![(deleted, None)], NOW);
    assert_eq!(store.checkpoint(&owner("a")), [(kept.clone(), vec![1])]);
    assert_eq!(store.checkpoint(&owner("b")), [(kept, vec![3])]);
}

#[test]
fn neither_a_storm_nor_a_year_pushes_a_loss_out() {
    let folder = tempdir().unwrap();
    let store = open(folder.path()).unwrap();
    let storm = (0..ledger::MAX_OF_EACH as i32 + 5).map(broker_down);
    store.commit(&owner("a"), &Vec::from_iter([loss(10)].into_iter().chain(storm)), Vec::new(), NOW);
    let before = |id| store.events(&Filter { before: Some(id), limit: 10, ..Filter::default() }).unwrap();
    assert_eq!(before(8).iter().map(|entry| entry.id).collect::<Vec<_>>(), [7, 1]);

    store.commit(&owner("a"), &[], vec![(Piece::Cluster, None)], NOW + Duration::from_hours(365 * 24));
    assert_eq!(all(&store).iter().map(|entry| entry.text("kind")).collect::<Vec<_>>(), [Some("loss")]);
}

fn start_at(folder: &Path, now: Time) -> Store {
    let store = open(folder).unwrap();
    store.follow_clock(now);
    store
}

#[test]
fn a_step_back_between_runs_moves_each_time_once_and_no_record_timestamp() {
    let (folder, piece, earlier) = (tempdir().unwrap(), Piece::Topic("orders".into()), NOW - Duration::from_hours(1));
    let topic = |time| {
        let arrivals = vec![stored::Arrival { time, ..Default::default() }];
        let stamps = vec![stored::Stamp { time: Some(NOW.0), ..Default::default() }];
        let history = Some(stored::History { arrivals, stamps, ..Default::default() });
        let partitions = vec![stored::Log { history, ..Default::default() }];
        stored::encode(&piece, &stored::Topic { partitions, ..Default::default() }).unwrap()
    };
    start_at(folder.path(), NOW).commit(&owner("a"), &[], vec![(piece.clone(), Some(topic(NOW)))], NOW);
    for now in [earlier, earlier, NOW] {
        assert_eq!(start_at(folder.path(), now).checkpoint(&owner("a")), [(piece.clone(), topic(earlier))]);
    }
}

#[test]
fn a_clock_that_is_years_ahead_prunes_nothing_before_its_time() {
    let (folder, day) = (tempdir().unwrap(), Duration::from_hours(24));
    let piece = || vec![(Piece::Cluster, Some(vec![0x80]))];
    start_at(folder.path(), NOW).commit(&owner("unused"), &[loss(10), broker_down(1)], piece(), NOW);
    let store = start_at(folder.path(), NOW + day * 1_000);
    let left_after = |days: u32| {
        store.commit(&owner("a"), &[], piece(), NOW + day * (1_000 + days));
        (store.owners().len(), all(&store).len())
    };
    assert_eq!([0, 29, 31, 91, 401].map(left_after), [(2, 2), (2, 2), (1, 2), (1, 1), (1, 0)]);
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let folder = tempdir().unwrap();
    drop(open(folder.path()).unwrap());
    let database = rusqlite::Connection::open(folder.path().join(file::NAME)).unwrap();
    database.pragma_update(None, "user_version", file::FORMAT + 1).unwrap();
    drop(database);
    let before = files(folder.path());
    assert!(matches!(open(folder.path()), Err(Error::Newer(..))));
    assert!(matches!(read_events(folder.path(), &Filter::default()), Err(Error::Newer(..))));
    assert!(files(folder.path()) == before);
}

#[test]
fn a_damaged_file_is_set_aside_as_it_is() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes[..20].fill(b'x'), |bytes| bytes.truncate(6000), |bytes| bytes[4096..8192].fill(0xff)];
    for damage in damages {
        let folder = tempdir().unwrap();
        open(folder.path()).unwrap().commit(&owner("a"), &[loss(10)], Vec::new(), NOW);
        let mut bytes = files(folder.path()).remove(file::NAME).unwrap();
        damage(&mut bytes);
        fs::write(folder.path().join(file::NAME), &bytes).unwrap();

        open(folder.path()).unwrap().commit(&owner("a"), &[broker_down(1)], Vec::new(), NOW);
        assert_eq!(all(&open(folder.path()).unwrap()).len(), 1);
        assert!(files(folder.path())[&format!("{}.damaged-{}", file::NAME, NOW.0)] == bytes);
    }
}

#[test]
fn a_folder_that_the_user_named_must_be_usable() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(matches!(open(&file.path().join("state")), Err(Error::Folder(..))));
}
