"""Brokers and replication: which broker is at fault, and why?"""

from grafana_foundation_sdk.builders.dashboard import Dashboard

from . import shared
from .annotations import isr_changes
from .layout import assemble
from .panels import Column, Panel, chart, fault_count, listing, timeline
from .queries import (
    BROKER,
    BROKER_LEGEND,
    BROKERS,
    CLUSTER,
    CLUSTER_LEGEND,
    FLEET,
    TOPIC,
    TOPIC_LEGEND,
    faults,
    finite,
)

DISK = f"{BROKER}, dir"
WINDOW = "Counted in a sliding window of a few scrapes."


def build() -> Dashboard:
    return assemble(
        "brokers",
        "Brokers and replication",
        "Which broker is at fault, and why: ISRs, load, disks and the controller.",
        {
            # These ignore the choice of broker, because the one at fault may be another.
            "Verdict, for all brokers": [_figures(), [shared.suspects(), shared.cluster_conditions()], _history()],
            "Who is out of sync?": _replication(),
            "Is a broker overloaded?": _load(),
            "Is a disk full?": [_disks()],
            "Is the controller well?": [_control_plane()],
            "Moves, elections and transactions": _operations(),
        },
        isr_changes(shown=True),
        ["broker"],
    )


def _gauge(title: str, description: str, name: str, unit: str = "short") -> Panel:
    return chart(title, description, {BROKER_LEGEND: BROKERS.gauge(name, BROKER)}, unit)


def _figures() -> list[Panel]:
    unclean = f"sum({FLEET.gauge('unclean_recent_lost_offsets', TOPIC)})"
    # This collector is absent until a leader first changes, so only its failure makes the figure unknown.
    epochs_read = FLEET.where('collector="leader_epochs"').gauge("scrape_collector_success", CLUSTER)
    return [
        shared.out_of_sight(),
        *shared.partition_faults(),
        fault_count(
            "On the last replica",
            "Partitions whose ISR has lost all but one of three or more replicas.",
            faults(f"sum({FLEET.gauge('topic_last_replica_partitions', TOPIC)})", "metadata"),
            "red",
        ),
        fault_count(
            "Offline log directories",
            "Directories that a live broker has given up on.",
            faults(f"sum({FLEET.gauge('broker_log_dir_offline', DISK)})", "log_dirs"),
            "red",
        ),
        fault_count(
            "Lost to unclean elections",
            "A lower bound on the acknowledged offsets lost. It stays for an hour after an unclean election.",
            f"{faults(unclean, 'metadata')} unless on () {epochs_read} == 0",
            "red",
        ),
    ]


def _history() -> list[Panel]:
    leader, follower = (
        FLEET.where(f'role="{role}"').gauge("broker_isr_suspect", BROKER) for role in ("leader", "follower")
    )
    up = FLEET.least("broker_up", BROKER)
    state = timeline(
        "Brokers over time",
        "Whether each broker was up, and whether it was the suspect. A gap means that lagwatch did not know.",
        {BROKER_LEGEND: f"{up} == 0 or 3 * {leader} or 2 * {follower} or {up}"},
        {**shared.UP_OR_DOWN, 2: ("Suspect as follower", "yellow"), 3: ("Suspect as leader", "orange")},
    )
    conditions = timeline(
        "Conditions over time",
        "A line for each cluster condition, drawn while it held. A gap is good news only where the brokers are known.",
        {
            CLUSTER_LEGEND + " {{condition}} {{broker}}{{topic}}": FLEET.severity(
                "cluster_condition", f"{BROKER}, topic, condition"
            )
        },
        shared.SEVERITIES,
    )
    return [state, conditions]


def _isr_changes(role: str, description: str) -> Panel:
    def changes(kind: str) -> str:
        return BROKERS.increase(f"broker_{role}_isr_{kind}_total", BROKER)

    return chart(
        f"Shrinks and expands as {role}",
        f"{description} Expands are drawn above 0, and shrinks below. {WINDOW} A dip between two polls is missed.",
        {f"{BROKER_LEGEND} shrinks": f"0 - {changes('shrinks')}", f"{BROKER_LEGEND} expands": changes("expands")},
    )


def _replication() -> list[list[Panel]]:
    under_min_isr = FLEET.gauge("topic_under_min_isr_partitions", TOPIC)
    return [
        [
            _gauge(
                "Recent dips",
                "Separate losses of sync within flapping.within for which the broker is the suspect.",
                "broker_isr_recent_dips",
            ),
            _isr_changes("follower", "The broker's own replicas leaving and rejoining ISRs."),
            _isr_changes("leader", "Followers leaving and rejoining the ISRs of partitions that the broker leads."),
        ],
        [
            _gauge(
                "Replicas out of sync",
                "Replicas outside the ISR, by the broker that holds them.",
                "broker_out_of_sync_replicas",
            ),
            _gauge(
                "Follower lag",
                "Offsets that the broker's replicas outside the ISR lack. If it falls, the broker is catching up.",
                "broker_follower_lag_offsets",
            ),
            _gauge(
                "Under-replicated, by leader",
                "Partitions that the broker leads with a follower outside the ISR. The leader need not be at fault.",
                "broker_under_replicated_partitions",
            ),
            chart(
                "Under min ISR",
                "Partitions that refuse writes with acks=all, for the ten worst topics at each moment.",
                {TOPIC_LEGEND: f"topk(10, {under_min_isr})"},
            ),
        ],
    ]


def _load() -> list[list[Panel]]:
    delay = chart(
        "Request delay",
        "How long a trivial request waited in the broker, less the round trip. It stays near 0 until about 70% load. "
        "There are few probes in a window, so p99 is close to the slowest.",
        {
            f"{BROKER_LEGEND} p{rank}": BROKERS.quantile(rank / 100, "broker_request_delay_seconds", BROKER)
            for rank in (50, 90, 99)
        },
        "s",
    )
    offsets = chart(
        "Offsets in",
        "Offsets written per second to the partitions that the broker leads.",
        {BROKER_LEGEND: BROKERS.rate("broker_produced_offsets_total", BROKER)},
        "cps",
    )
    size = chart(
        "Estimated bytes in",
        "An estimate: offsets times their mean size on disk. It lags a change of record size, and is too low on "
        "compacted topics.",
        {BROKER_LEGEND: BROKERS.rate("broker_estimated_in_bytes_total", BROKER)},
        "Bps",
    )
    leaders = _gauge(
        "Partitions led",
        "Partitions that the broker leads. Leadership moves away from a broker in trouble.",
        "broker_leader_partitions",
    )
    skew = chart(
        "Skew",
        "How many more partitions the broker leads, and replicas it holds, than the mean live broker.",
        {
            f"{BROKER_LEGEND} {kind}s": BROKERS.gauge(f"broker_{kind}_skew_ratio", BROKER)
            for kind in ("leader", "replica")
        },
        "percentunit",
    )
    borrowed = _gauge(
        "Led for another broker",
        "Partitions that the broker leads although it is not their first replica. A preferred election undoes it.",
        "broker_non_preferred_leader_partitions",
    )
    return [[delay, offsets, size], [leaders, skew, borrowed]]


def _disks() -> list[Panel]:
    free = BROKERS.least("broker_log_dir_free_bytes", DISK)
    used = f"1 - {free} / ({BROKERS.gauge('broker_log_dir_capacity_bytes', DISK)} > 0)"
    table = listing(
        "Log directories",
        "Fullest first. Several can share a file system. One that will soon be full has the condition disk_filling.",
        DISK,
        [
            Column("Used", used, "percentunit"),
            Column("Free", free, "bytes"),
            Column("Replicas", BROKERS.gauge("broker_log_dir_size_bytes", DISK), "bytes"),
            Column(
                "State",
                BROKERS.gauge("broker_log_dir_offline", DISK),
                states={0: ("Online", "green"), 1: ("Offline", "red")},
            ),
        ],
    )
    history = chart(
        "Disk used",
        "The share of each log directory's file system that cannot be written to.",
        {BROKER_LEGEND + " {{dir}}": used},
        "percentunit",
    )
    return [table, history]


def _control_plane() -> list[Panel]:
    controller = chart(
        "Active controller",
        "The id of the node that leads the KRaft quorum. A gap means that there was none, or lagwatch did not know.",
        {CLUSTER_LEGEND: FLEET.gauge("quorum_leader_id", CLUSTER)},
        "none",
    )
    epoch = chart(
        "Controller epoch",
        "It rises with each election of a controller.",
        {CLUSTER_LEGEND: FLEET.gauge("quorum_leader_epoch", CLUSTER)},
        "none",
    )
    voters = chart(
        "Voter lag",
        "Offsets by which each voter trails the controllers' log. One that the leader has not heard from is absent.",
        {CLUSTER_LEGEND + " voter {{voter}}": FLEET.gauge("quorum_voter_lag_offsets", f"{CLUSTER}, voter")},
    )
    metadata = _gauge(
        "Metadata lag",
        "Offsets of the controllers' log that the broker lacks and another has applied. It gives clients an old view.",
        "broker_metadata_lag_offsets",
    )
    return [controller, epoch, voters, metadata]


def _operations() -> list[list[Panel]]:
    moving = chart(
        "Reassigning partitions",
        "Partitions with a new replica that has yet to join the ISR.",
        {CLUSTER_LEGEND: FLEET.gauge("reassigning_partitions", CLUSTER)},
    )
    left = chart(
        "Left to copy",
        "What the new replicas have yet to copy. A level line above 0 is a move that is stuck.",
        {CLUSTER_LEGEND: FLEET.gauge("reassignment_remaining_bytes", CLUSTER)},
        "bytes",
    )
    time_left = chart(
        "Time to finish the move",
        "At the rate at which the remainder has been falling. It is not drawn while that does not fall.",
        {CLUSTER_LEGEND: finite(FLEET.gauge("reassignment_remaining_seconds", CLUSTER))},
        "s",
    )
    elections = chart(
        "Unclean elections",
        f"Changes of leader that provably lost acknowledged records. {WINDOW}",
        {CLUSTER_LEGEND: FLEET.increase("unclean_elections_total", CLUSTER)},
    )
    transactions = chart(
        "Open transactions",
        "At least how long a transaction has held back read_committed consumers, for the ten worst topics at each "
        "moment.",
        {TOPIC_LEGEND: f"topk(10, {FLEET.gauge('topic_open_transaction_seconds', TOPIC)})"},
        "s",
    )
    return [[moving, left, time_left], [elections, transactions]]
