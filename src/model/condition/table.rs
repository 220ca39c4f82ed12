//! Every condition, once. The rules, the manual's table, the dashboards' lists and the reasons follow from these rows.
//!
//! Among conditions of one severity, an earlier row is shown first. Figures are declared in `view/figures`.
//! Run `scripts/generate` after a change.

use super::row::About::{Broker, Cluster, Group, GroupOnTopic, Topic};
use super::row::Severity::{self, Critical, Note, Warning};
use super::row::{AlertRow, ConditionRow, Hold, RuleFile, conditions};

const CLUSTER: RuleFile = RuleFile("cluster");
const DISKS: RuleFile = RuleFile("disks");
const GROUPS: RuleFile = RuleFile("groups");
const LOSS: RuleFile = RuleFile("loss");
const PROBES: RuleFile = RuleFile("probes");
const REPLICATION: RuleFile = RuleFile("replication");

// Texts that two rows share.
const LOSS_REASON: &str = "It loses data on {topic} [{loss_or_headroom}|soon][ ({limit} is {retention})].[ It reads \
    {read_rate} and needs {required_rate}.]";
const LOSS_TEXT: &str = "[{?recovered}It has since recovered, and this alert clears within 5 minutes.|[It loses \
    data {time_to_loss}. [It reads {read_rate}[ and needs {required_rate}]. |It needs to \
    read {required_rate}. ]|If it stopped now, it could lose data {headroom}. ]Raise the \
    topic's [{limit}|retention] to buy time, then start or add consumers.]";
const OVERDUE_REASON: &str = "[Its commit on {topic}-{partition} has not moved for {stalled_for}. \
    [{?behind_transaction}An open transaction holds it back|The member is {member}|No member \
    is assigned].|Its commits on {topic} are overdue.]";
const BEHIND_REASON: &str = "It is [{lag} ]behind on {topic}[, and catches up in about {catch_up}|{?not_gaining}, and \
    is not gaining].";
const BEHIND_TEXT: &str = "[Its oldest unread record has waited {lag}. ][It catches up in about {catch_up}. \
    |{?not_gaining}It is not gaining. ]Check that its consumers are running, and add more if \
    they are all busy.";

conditions!(GroupCondition {
    Lost = "lost" {
        subject: GroupOnTopic, severity: Critical, hold: Hold::None,
        when: "An episode of loss began, or ended in a reset, in the last hour",
        reason: "It lost up to {lost} offsets of {topic}: {deleted} deleted, {skipped} skipped.",
        alert: Some(AlertRow {
            name: "DataLost", file: LOSS,
            summary: "Group {group} lost data on {topic} in cluster {cluster}.",
            text: "[Up to {deleted} offsets were deleted before it committed them. ][It skipped up to {skipped} \
                offsets when it reset: rewind it while they are still on disk. ]Raise the topic's retention to \
                stop further loss. `lagwatch events --kind loss` gives the ranges.",
        }),
    }
    LossImminent = "loss_imminent" {
        subject: GroupOnTopic, severity: Critical, hold: Hold::None,
        when: "Time to loss is under `loss_critical` and half of the retention is used; or a tenth is left and the \
            group is not gaining",
        reason: LOSS_REASON,
        alert: Some(AlertRow {
            name: "DataLossImminent", file: LOSS,
            summary: "Group {group} is close to losing data on {topic} in cluster {cluster}.",
            text: LOSS_TEXT,
        }),
    }
    Stalled = "stalled" {
        subject: GroupOnTopic, severity: Critical, hold: Hold::None,
        when: "An assigned partition has unread records and a commit that is overdue, by `stall_after` or by the \
            group's own record",
        reason: OVERDUE_REASON,
        alert: Some(AlertRow {
            name: "Stalled", file: GROUPS,
            summary: "Group {group} has stopped committing on {topic} in cluster {cluster}.",
            text: "[Partition {partition} has waited longest[, held by {member}]. ][Retention may delete unread \
                records {headroom}. ][{?behind_transaction}An open transaction holds it back, so look at the \
                producer.|Look in the consumer's log for a record that it keeps failing on, and restart it if it \
                hangs.]",
        }),
    }
    FarBehind = "far_behind" {
        subject: GroupOnTopic, severity: Critical, hold: Hold::None,
        when: "Lag in seconds exceeds a promised `max_lag_critical`; or, by the group's own record, it has died or \
            is losing ground",
        reason: BEHIND_REASON,
        alert: Some(AlertRow {
            name: "Behind", file: GROUPS,
            summary: "Group {group} is far behind on {topic} in cluster {cluster}.",
            text: BEHIND_TEXT,
        }),
    }
    LossAhead = "loss_ahead" {
        subject: GroupOnTopic, severity: Warning, hold: Hold::None,
        when: "Time to loss is under `loss_warning`, and a quarter of the retention is used",
        reason: LOSS_REASON,
        alert: Some(AlertRow {
            name: "DataLossAhead", file: LOSS,
            summary: "Group {group} is at risk of losing data on {topic} in cluster {cluster}.",
            text: LOSS_TEXT,
        }),
    }
    Missing = "missing" {
        subject: Group, severity: Warning, hold: Hold::None,
        when: "A group in `expected_groups` is absent",
        reason: "It is expected, and the cluster does not have it.",
        alert: Some(AlertRow {
            name: "Missing", file: GROUPS,
            summary: "Group {group} is expected in cluster {cluster}, but the brokers do not list it.",
            text: "Check that its application runs with this group.id. If it is retired, remove it from \
                expected_groups.",
        }),
    }
    Stopped = "stopped" {
        subject: GroupOnTopic, severity: Warning, hold: Hold::None,
        when: "A partition with no member assigned has unread records and an overdue commit",
        reason: OVERDUE_REASON,
        alert: Some(AlertRow {
            name: "Stopped", file: GROUPS,
            summary: "Group {group} has no consumer for its unread records on {topic} in cluster {cluster}.",
            text: "[Its oldest unread record has waited {lag}. ][Retention may delete unread records {headroom}. \
                ]Start its consumers, or delete the group if it is retired.",
        }),
    }
    PossiblyStalled = "possibly_stalled" {
        subject: GroupOnTopic, severity: Warning, hold: Hold::None,
        when: "What would be `stalled`, while the group's record cannot yet tell",
        reason: OVERDUE_REASON,
        alert: Some(AlertRow {
            name: "PossiblyStalled", file: GROUPS,
            summary: "Group {group} may have stopped committing on {topic} in cluster {cluster}.",
            text: "[Partition {partition} has waited longest[, held by {member}]. ]Its record cannot tell whether \
                this is usual. If it must not happen, set stall_after for the group, and it pages.",
        }),
    }
    Uncommitted = "uncommitted" {
        subject: GroupOnTopic, severity: Warning, hold: Hold::None,
        when: "Records have waited on a partition for which a living group has no commit",
        reason: "Records wait on {topic} where it has no commit, on {uncommitted} of its partitions.",
        alert: Some(AlertRow {
            name: "Uncommitted", file: GROUPS,
            summary: "Group {group} has no commit on partitions of {topic} with records, in cluster {cluster}.",
            text: "[Partitions without a commit: {uncommitted}. ]Check that it reads them: after a restart it would \
                begin there at auto.offset.reset.",
        }),
    }
    Rebalancing = "rebalancing" {
        subject: Group, severity: Warning, hold: Hold::None,
        when: "The group has not settled within `rebalance_after`",
        reason: "It cannot settle, and has rebalanced {rebalances} times.",
        alert: Some(AlertRow {
            name: "Rebalancing", file: GROUPS,
            summary: "Group {group} in cluster {cluster} cannot finish rebalancing.",
            text: "[It rebalanced about {recent_rebalances} times in 15 minutes. ]Look for consumers that keep \
                restarting or exceed max.poll.interval.ms.",
        }),
    }
    Reset = "reset" {
        subject: GroupOnTopic, severity: Warning, hold: Hold::None,
        when: "An out-of-range reset, a rewind or a truncation happened in the last hour",
        reason: "Its commit on {topic} [was reset {reset_ago} ago ({reset_kind})|is beyond the end of the log].",
        alert: Some(AlertRow {
            name: "OffsetReset", file: LOSS,
            summary: "Group {group} may have skipped or repeated records on {topic} in cluster {cluster}.",
            text: "[The latest cause: {reset_kind}. ]`lagwatch events` gives the partitions and offsets.",
        }),
    }
    OffsetsExpiring = "offsets_expiring" {
        subject: Group, severity: Warning, hold: Hold::None,
        when: "The broker will soon drop an idle group's commits, or one that has not moved on a quiet partition",
        reason: "The broker will drop commits that it has not renewed[, within {expiry}].",
        alert: Some(AlertRow {
            name: "OffsetsExpiring", file: LOSS,
            summary: "Cluster {cluster} will soon drop commits that group {group} has not renewed.",
            text: "[They go {expires}. ]It would then skip or repeat records. Start a consumer to keep them, or \
                delete the group if it is retired.",
        }),
    }
    Behind = "behind" {
        subject: GroupOnTopic, severity: Warning, hold: Hold::None,
        when: "Lag in seconds exceeds a promised `max_lag`, or the default on top of what is usual for the group",
        reason: BEHIND_REASON,
        alert: Some(AlertRow {
            name: "Behind", file: GROUPS,
            summary: "Group {group} is behind on {topic} in cluster {cluster}.",
            text: BEHIND_TEXT,
        }),
    }
    Growing = "growing" {
        subject: GroupOnTopic, severity: Warning, hold: Hold::None,
        when: "Lag has grown through `trend_window`",
        reason: "Its lag on {topic} keeps growing.[ It reads {read_rate} and the topic gets {write_rate}.]",
        alert: Some(AlertRow {
            name: "LagGrowing", file: GROUPS,
            summary: "Group {group} is falling behind on {topic} in cluster {cluster}.",
            text: "[Its lag is {lag_offsets} offsets[, and grows by {lag_growth}]. [Partitions left out of that: \
                {left_out}. ]]Check that its consumers are running and keeping up.",
        }),
    }
    Dormant = "dormant" {
        subject: GroupOnTopic, severity: Note, hold: Hold::None,
        when: "The group has never been seen to read the topic",
        reason: "It has never been seen to read {topic}.",
        alert: None,
    }
    Superseded = "superseded" {
        subject: GroupOnTopic, severity: Note, hold: Hold::None,
        when: "The group has stopped, and one with a like name reads the topic in its place",
        reason: "It has stopped, and a group with a like name reads {topic} in its place.",
        alert: None,
    }
});

conditions!(ClusterCondition {
    ClusterUnreachable = "cluster_unreachable" {
        subject: Cluster, severity: Critical, hold: Hold::Short,
        when: "No broker answers",
        reason: "[No broker answers. {unreachable_cause}.|It has not been reached yet.]",
        alert: Some(AlertRow {
            name: "ClusterUnreachable", file: CLUSTER,
            summary: "No broker of cluster {cluster} answers lagwatch.",
            text: "[{?reached}A lagwatch replica does reach it now: the cluster is back, or the fault is near \
                another replica. ]Look for the connection error in lagwatch's log.",
        }),
    }
    PartitionsOffline = "partitions_offline" {
        subject: Cluster, severity: Critical, hold: Hold::Short,
        when: "Partitions have no leader",
        reason: "Partitions without a leader[: {offline}, with {most_offline}].[ Look at broker {suspects}.]",
        alert: Some(AlertRow {
            name: "PartitionsOffline", file: REPLICATION,
            summary: "Cluster {cluster} has partitions without a leader.",
            text: "[Offline: {offline}, with {most_offline}. ]Bring back the brokers that hold their replicas.",
        }),
    }
    PartitionsUnderMinIsr = "partitions_under_min_isr" {
        subject: Cluster, severity: Critical, hold: Hold::Short,
        when: "Partitions are below `min.insync.replicas`, so writes with `acks=all` fail",
        reason: "Partitions below their minimum ISR[: {under_min_isr}, with {most_under_min_isr}].[ Look at broker \
            {suspects}.]",
        alert: Some(AlertRow {
            name: "PartitionsUnderMinIsr", file: REPLICATION,
            summary: "Cluster {cluster} has partitions below min.insync.replicas, which refuse writes with acks=all.",
            text: "[Partitions affected: {under_min_isr}. ][Look first at broker {suspects}. ]Bring the missing \
                replicas back in sync, and restart no healthy broker until then.",
        }),
    }
    PartitionsOnLastReplica = "partitions_on_last_replica" {
        subject: Cluster, severity: Critical, hold: Hold::Ordinary,
        when: "Partitions are down to one in-sync replica",
        reason: "Partitions on their last replica[: {on_last_replica}, with {most_on_last_replica}].[ Look at broker \
            {suspects}.]",
        alert: Some(AlertRow {
            name: "PartitionsOnLastReplica", file: REPLICATION,
            summary: "Cluster {cluster} has partitions with one in-sync replica left.",
            text: "[Partitions affected: {on_last_replica}. ][Look first at broker {suspects}. ]Bring the other \
                replicas back in sync, and do not restart the leaders until then.",
        }),
    }
    UncleanElection = "unclean_election" {
        subject: Cluster, severity: Critical, hold: Hold::None,
        when: "An out-of-sync replica became leader in the last hour",
        reason: "An unclean election lost at least {unclean_lost} acknowledged offsets.",
        alert: Some(AlertRow {
            name: "UncleanElection", file: REPLICATION,
            summary: "An out-of-sync replica became leader in cluster {cluster}, so acknowledged records may be gone.",
            text: "[Offsets lost: at least {unclean_lost}, with {most_unclean_lost}. ]`lagwatch events --kind \
                unclean_election` gives the ranges: have the producers send them again.",
        }),
    }
    LogDirOffline = "log_dir_offline" {
        subject: Broker, severity: Critical, hold: Hold::Short,
        when: "A log directory is offline",
        reason: "Broker {broker} has lost a log directory[, {offline_dir}].",
        alert: Some(AlertRow {
            name: "LogDirOffline", file: DISKS,
            summary: "Broker {broker} of cluster {cluster} has lost a log directory.",
            text: "[Offline: {offline_dir}. ]Look in the broker's log for a full or failed disk, fix it, then \
                restart the broker.",
        }),
    }
    QuorumLeaderless = "quorum_leaderless" {
        subject: Cluster, severity: Critical, hold: Hold::Short,
        when: "No controller is active, or it is frozen",
        reason: "No controller is active, so no failed broker can be replaced.",
        alert: Some(AlertRow {
            name: "QuorumLeaderless", file: CLUSTER,
            summary: "Cluster {cluster} has no working controller.",
            text: "[The last known leader was node {last_controller}. ]Get a majority of the controllers running and \
                in touch with each other, and restart no broker until then.",
        }),
    }
    BrokerDown = "broker_down" {
        subject: Broker, severity: Warning, hold: Hold::Ordinary,
        when: "A broker is down",
        reason: "Broker {broker} is down[, with {replicas} replicas].",
        alert: Some(AlertRow {
            name: "BrokerDown", file: CLUSTER,
            summary: "Broker {broker} of cluster {cluster} is down.",
            text: "[It was at {address}. ][Replicas on it: {replicas}. ]Check its process, disks and network, and \
                restart no other broker until it is back.",
        }),
    }
    PartitionsUnderReplicated = "partitions_under_replicated" {
        subject: Broker, severity: Warning, hold: Hold::Ordinary,
        when: "Replicas are out of sync, and this broker is the suspect",
        reason: "Broker {broker} has [{?suspect_leader}dropped its followers[ from {under_replicated} \
            partitions]|[{out_of_sync} ]replicas out of sync[, {follower_lag} offsets behind]].",
        alert: Some(AlertRow {
            name: "PartitionsUnderReplicated", file: REPLICATION,
            summary: "Replicas are out of sync because of broker {broker} of cluster {cluster}.",
            text: "[{?suspect_leader}As a leader, it dropped its followers[ from {under_replicated} partitions]. \
                |[Its replicas outside the ISR: {out_of_sync}. ][It is {follower_lag} offsets behind. \
                ]][{?down}It is down: bring it back.|Check its disks, network and GC pauses.]",
        }),
    }
    IsrFlapping = "isr_flapping" {
        subject: Broker, severity: Warning, hold: Hold::None,
        when: "ISRs dip repeatedly within `flapping.within`, and this broker is the suspect",
        reason: "Broker {broker} keeps [{?suspect_leader}dropping its followers|falling out of sync]: {dips} dips.",
        alert: Some(AlertRow {
            name: "IsrFlapping", file: REPLICATION,
            summary: "Broker {broker} of cluster {cluster} keeps making ISRs shrink and grow back.",
            text: "[Recent dips: {dips}. ][{?suspect_leader}As a leader, it drops its followers. \
                ][{?suspect_follower}Many leaders drop it as a follower. ]Check its GC pauses, disks and network.",
        }),
    }
    BrokerSlow = "broker_slow" {
        subject: Broker, severity: Warning, hold: Hold::Ordinary,
        when: "A broker is slow to answer",
        reason: "Requests wait in the queue of broker {broker}.",
        alert: Some(AlertRow {
            name: "BrokerSlow", file: CLUSTER,
            summary: "Broker {broker} of cluster {cluster} is slow to answer.",
            text: "[Its median delay is about {request_delay}. ][It leads {leader_skew} more partitions than the \
                mean. ]Check its CPU, disks, network and GC pauses.",
        }),
    }
    BrokerMetadataStuck = "broker_metadata_stuck" {
        subject: Broker, severity: Warning, hold: Hold::Ordinary,
        when: "A broker answers, but does not follow the controller",
        reason: "Broker {broker} no longer follows the controller, and gives clients an old view.",
        alert: Some(AlertRow {
            name: "BrokerMetadataStuck", file: CLUSTER,
            summary: "Broker {broker} of cluster {cluster} does not follow the controller, so it gives clients an \
                old view.",
            text: "[Offsets behind the metadata log: {metadata_lag}. ]Check its log and its link to the controllers, \
                and restart it if it stays behind.",
        }),
    }
    DiskFilling = "disk_filling" {
        subject: Broker, severity: Warning, hold: Hold::Ordinary,
        when: "A disk is 60% used and will be full within `disk_filling`, or is 95% used",
        reason: "A disk of broker {broker} is filling[: {tightest_dir} has {free_space} free[, and is full in about \
            {time_to_full}]].",
        alert: Some(AlertRow {
            name: "DiskFilling", file: DISKS,
            summary: "Broker {broker} of cluster {cluster} is running out of disk space.",
            text: "[{first_full_dir} will be full {first_full}. ][The fullest is {fullest_dir}. ]Add space, move \
                partitions away or lower retention.",
        }),
    }
    ReassignmentStuck = "reassignment_stuck" {
        subject: Cluster, severity: Warning, hold: Hold::None,
        when: "A reassignment has made no progress for `reassignment_stuck`",
        reason: "A reassignment makes no progress[, with {left_to_copy} left].",
        alert: Some(AlertRow {
            name: "ReassignmentStuck", file: REPLICATION,
            summary: "A reassignment in cluster {cluster} makes no progress.",
            text: "[Left to copy: {left_to_copy}. ]Check that the replication throttle is above the write rate, and \
                that the target brokers are up and have disk space.",
        }),
    }
    TransactionHanging = "transaction_hanging" {
        subject: Topic, severity: Warning, hold: Hold::None,
        when: "A transaction has stayed open for `transaction_hanging`, and blocks `read_committed` consumers",
        reason: "A transaction on {topic} has stayed open[ for at least {transaction_open}].",
        alert: Some(AlertRow {
            name: "TransactionHanging", file: REPLICATION,
            summary: "An open transaction blocks read_committed consumers on {topic} in cluster {cluster}.",
            text: "[It has been open for {transaction_open}. ]Follow the runbook to find it, and abort it if its \
                producer is gone.",
        }),
    }
    CanaryFailing = "canary_failing" {
        subject: Broker, severity: Warning, hold: Hold::Canary,
        when: "Every attempt to write a record through a broker and read it back fails",
        reason: "The canary cannot write through broker {broker}, or read back.",
        alert: Some(AlertRow {
            name: "CanaryFailing", file: PROBES,
            summary: "The canary cannot write a record through broker {broker} of cluster {cluster} and read it back.",
            text: "[Failed attempts in 5 minutes: about {canary_failures}. ][Records lost in 5 minutes: about \
                {canary_lost}. ]Look for the error in lagwatch's log, then check the broker and its in-sync \
                replicas.",
        }),
    }
    ProducerDelayed = "producer_delayed" {
        subject: Topic, severity: Warning, hold: Hold::Ordinary,
        when: "The median of the last ten samples of the delay before the broker exceeds `producer_delayed`",
        reason: "Records of {topic} wait [{produce_delay} ]before they reach the broker. Look at the producer's \
            linger.ms.",
        alert: Some(AlertRow {
            name: "ProducerDelayed", file: PROBES,
            summary: "Records for {topic} in cluster {cluster} are delayed before the broker.",
            text: "[Their mean delay is {produce_delay}. ]Check the producer's linger.ms, which is the usual cause.",
        }),
    }
});
