//! The layout of each response, in the versions that `api` allows, as kafka-protocol decodes it.

use super::shape::Kind::{self, Array, Blob, Fixed, Nullable, Struct, Structs, Text, Throttle};
use super::shape::{Field, field};

const BOOL: Kind = Fixed(1);
const I8: Kind = Fixed(1);
const I16: Kind = Fixed(2);
const I32: Kind = Fixed(4);
const I64: Kind = Fixed(8);
const UUID: Kind = Fixed(16);
const I32S: Kind = Array(&I32);

const THROTTLE: Field = field("throttle_time_ms", Throttle);
const ERROR: Field = field("error_code", I16);
const MESSAGE: Field = field("error_message", Text);
const TOPIC: Field = field("topic", Text);
const PARTITION: Field = field("partition", I32);

pub const API_VERSIONS: &[Field] = &[
    ERROR,
    field("api_keys", Structs(API_RANGE)),
    THROTTLE.since(1),
    field("supported_features", Structs(FEATURE)).tagged(0),
    field("finalized_features_epoch", I64).tagged(1),
    field("finalized_features", Structs(FEATURE)).tagged(2),
    field("zk_migration_ready", BOOL).tagged(3),
];
const API_RANGE: &[Field] = &[field("api_key", I16), field("min_version", I16), field("max_version", I16)];
const FEATURE: &[Field] = &[field("name", Text), field("version_bound", I16), field("version_bound", I16)];

pub const METADATA: &[Field] = &[
    THROTTLE.since(3),
    field("brokers", Structs(BROKER)),
    field("cluster_id", Text).since(2),
    field("controller_id", I32),
    field("topics", Structs(METADATA_TOPIC)),
    field("authorized_operations", I32).since(8).until(10),
    ERROR.since(13),
];
const BROKER: &[Field] = &[field("node_id", I32), field("host", Text), field("port", I32), field("rack", Text)];
const METADATA_TOPIC: &[Field] = &[
    ERROR,
    field("name", Text),
    field("topic_id", UUID).since(10),
    field("is_internal", BOOL),
    field("partitions", Structs(METADATA_PARTITION)),
    field("authorized_operations", I32).since(8),
];
const METADATA_PARTITION: &[Field] = &[
    ERROR,
    PARTITION,
    field("leader_id", I32),
    field("leader_epoch", I32).since(7),
    field("replicas", I32S),
    field("isr", I32S),
    field("offline_replicas", I32S).since(5),
];

pub const LIST_OFFSETS: &[Field] =
    &[THROTTLE.since(2), field("topics", Structs(&[TOPIC, field("partitions", Structs(LISTED_OFFSET))]))];
const LISTED_OFFSET: &[Field] =
    &[PARTITION, ERROR, field("timestamp", I64), field("offset", I64), field("leader_epoch", I32).since(4)];

pub const LIST_GROUPS: &[Field] = &[THROTTLE.since(1), ERROR, field("groups", Structs(LISTED_GROUP))];
const LISTED_GROUP: &[Field] = &[
    field("group_id", Text),
    field("protocol_type", Text),
    field("group_state", Text).since(4),
    field("group_type", Text).since(5),
];

pub const DESCRIBE_GROUPS: &[Field] = &[THROTTLE.since(1), field("groups", Structs(CLASSIC_GROUP))];
const CLASSIC_GROUP: &[Field] = &[
    ERROR,
    MESSAGE.since(6),
    field("group_id", Text),
    field("group_state", Text),
    field("protocol_type", Text),
    field("protocol_data", Text),
    field("members", Structs(CLASSIC_MEMBER)),
    field("authorized_operations", I32).since(3),
];
const CLASSIC_MEMBER: &[Field] = &[
    field("member_id", Text),
    field("instance_id", Text).since(4),
    field("client_id", Text),
    field("client_host", Text),
    field("member_metadata", Blob),
    field("member_assignment", Blob),
];

pub const CONSUMER_GROUP_DESCRIBE: &[Field] = &[THROTTLE, field("groups", Structs(CONSUMER_GROUP))];
const CONSUMER_GROUP: &[Field] = &[
    ERROR,
    MESSAGE,
    field("group_id", Text),
    field("group_state", Text),
    field("group_epoch", I32),
    field("assignment_epoch", I32),
    field("assignor_name", Text),
    field("members", Structs(CONSUMER_MEMBER)),
    field("authorized_operations", I32),
];
const CONSUMER_MEMBER: &[Field] = &[
    field("member_id", Text),
    field("instance_id", Text),
    field("rack_id", Text),
    field("member_epoch", I32),
    field("client_id", Text),
    field("client_host", Text),
    field("subscribed_topic_names", Array(&Text)),
    field("subscribed_topic_regex", Text),
    field("assignment", Struct(ASSIGNMENT)),
    field("target_assignment", Struct(ASSIGNMENT)),
    field("member_type", I8).since(1),
];
const ASSIGNMENT: &[Field] = &[field("topic_partitions", Structs(ASSIGNED_TOPIC))];
const ASSIGNED_TOPIC: &[Field] = &[field("topic_id", UUID), field("topic_name", Text), field("partitions", I32S)];

pub const OFFSET_FETCH: &[Field] = &[
    THROTTLE.since(3),
    field("topics", Structs(&[TOPIC, field("partitions", Structs(COMMIT))])).until(7),
    ERROR.since(2).until(7),
    field("groups", Structs(GROUP_COMMITS)).since(8),
];
const GROUP_COMMITS: &[Field] =
    &[field("group_id", Text), field("topics", Structs(&[TOPIC, field("partitions", Structs(COMMIT))])), ERROR];
const COMMIT: &[Field] =
    &[PARTITION, field("offset", I64), field("leader_epoch", I32).since(5), field("metadata", Text), ERROR];

pub const FETCH: &[Field] = &[
    THROTTLE,
    ERROR.since(7),
    field("session_id", I32).since(7),
    field("responses", Structs(&[TOPIC, field("partitions", Structs(FETCHED_PARTITION))])),
    field("node_endpoints", Structs(BROKER)).since(16).tagged(0),
];
const FETCHED_PARTITION: &[Field] = &[
    PARTITION,
    ERROR,
    field("high_watermark", I64),
    field("last_stable_offset", I64),
    field("log_start_offset", I64).since(5),
    field("aborted_transactions", Structs(ABORTED_TRANSACTION)),
    field("preferred_read_replica", I32).since(11),
    field("records", Blob),
    field("diverging_epoch", Struct(DIVERGING_EPOCH)).tagged(0),
    field("current_leader", Struct(CURRENT_LEADER)).tagged(1),
    field("snapshot_id", Struct(SNAPSHOT_ID)).tagged(2),
];
const ABORTED_TRANSACTION: &[Field] = &[field("producer_id", I64), field("first_offset", I64)];
const DIVERGING_EPOCH: &[Field] = &[field("epoch", I32), field("end_offset", I64)];
const CURRENT_LEADER: &[Field] = &[field("leader_id", I32), field("leader_epoch", I32)];
const SNAPSHOT_ID: &[Field] = &[field("end_offset", I64), field("epoch", I32)];

pub const DESCRIBE_CONFIGS: &[Field] = &[THROTTLE, field("results", Structs(RESOURCE))];
const RESOURCE: &[Field] =
    &[ERROR, MESSAGE, field("resource_type", I8), field("resource_name", Text), field("configs", Structs(CONFIG))];
const CONFIG: &[Field] = &[
    field("name", Text),
    field("value", Text),
    field("read_only", BOOL),
    field("source", I8),
    field("is_sensitive", BOOL),
    field("synonyms", Structs(SYNONYM)),
    field("config_type", I8).since(3),
    field("documentation", Text).since(3),
];
const SYNONYM: &[Field] = &[field("name", Text), field("value", Text), field("source", I8)];

pub const DESCRIBE_LOG_DIRS: &[Field] = &[THROTTLE, ERROR.since(3), field("results", Structs(LOG_DIR))];
const LOG_DIR: &[Field] = &[
    ERROR,
    field("log_dir", Text),
    field("topics", Structs(&[TOPIC, field("partitions", Structs(LOG))])),
    field("total_bytes", I64).since(4),
    field("usable_bytes", I64).since(4),
];
const LOG: &[Field] = &[PARTITION, field("size", I64), field("offset_lag", I64), field("is_future_key", BOOL)];

pub const DESCRIBE_QUORUM: &[Field] = &[
    ERROR,
    MESSAGE.since(2),
    field("topics", Structs(&[TOPIC, field("partitions", Structs(QUORUM))])),
    field("nodes", Structs(QUORUM_NODE)).since(2),
];
const QUORUM: &[Field] = &[
    PARTITION,
    ERROR,
    MESSAGE.since(2),
    field("leader_id", I32),
    field("leader_epoch", I32),
    field("high_watermark", I64),
    field("voters", Structs(QUORUM_REPLICA)),
    field("observers", Structs(QUORUM_REPLICA)),
];
const QUORUM_REPLICA: &[Field] = &[
    field("replica_id", I32),
    field("directory_id", UUID).since(2),
    field("log_end_offset", I64),
    field("last_fetch_timestamp", I64).since(1),
    field("last_caught_up_timestamp", I64).since(1),
];
const QUORUM_NODE: &[Field] = &[field("node_id", I32), field("listeners", Structs(LISTENER))];
const LISTENER: &[Field] = &[field("name", Text), field("host", Text), field("port", I16)];

pub const LIST_PARTITION_REASSIGNMENTS: &[Field] =
    &[THROTTLE, ERROR, MESSAGE, field("topics", Structs(&[TOPIC, field("partitions", Structs(REASSIGNMENT))]))];
const REASSIGNMENT: &[Field] =
    &[PARTITION, field("replicas", I32S), field("adding_replicas", I32S), field("removing_replicas", I32S)];

pub const OFFSET_FOR_LEADER_EPOCH: &[Field] =
    &[THROTTLE, field("topics", Structs(&[TOPIC, field("partitions", Structs(EPOCH_END))]))];
const EPOCH_END: &[Field] = &[ERROR, PARTITION, field("leader_epoch", I32), field("end_offset", I64)];

pub const DESCRIBE_CLUSTER: &[Field] = &[
    THROTTLE,
    ERROR,
    MESSAGE,
    field("endpoint_type", I8).since(1),
    field("cluster_id", Text),
    field("controller_id", I32),
    field("brokers", Structs(CLUSTER_BROKER)),
    field("authorized_operations", I32),
];
const CLUSTER_BROKER: &[Field] = &[
    field("broker_id", I32),
    field("host", Text),
    field("port", I32),
    field("rack", Text),
    field("is_fenced", BOOL).since(2),
];

pub const SASL_HANDSHAKE: &[Field] = &[ERROR, field("mechanisms", Array(&Text))];
pub const SASL_AUTHENTICATE: &[Field] =
    &[ERROR, MESSAGE, field("auth_bytes", Blob), field("session_lifetime_ms", I64).since(1)];

pub const SHARE_GROUP_DESCRIBE: &[Field] = &[THROTTLE, field("groups", Structs(SHARE_GROUP))];
const SHARE_GROUP: &[Field] = &[
    ERROR,
    MESSAGE,
    field("group_id", Text),
    field("group_state", Text),
    field("group_epoch", I32),
    field("assignment_epoch", I32),
    field("assignor_name", Text),
    field("members", Structs(SHARE_MEMBER)),
    field("authorized_operations", I32),
];
const SHARE_MEMBER: &[Field] = &[
    field("member_id", Text),
    field("rack_id", Text),
    field("member_epoch", I32),
    field("client_id", Text),
    field("client_host", Text),
    field("subscribed_topic_names", Array(&Text)),
    field("assignment", Struct(ASSIGNMENT)),
];

pub const DESCRIBE_SHARE_GROUP_OFFSETS: &[Field] = &[THROTTLE, field("groups", Structs(SHARE_OFFSETS))];
const SHARE_OFFSETS: &[Field] = &[field("group_id", Text), field("topics", Structs(SHARE_TOPIC)), ERROR, MESSAGE];
const SHARE_TOPIC: &[Field] = &[TOPIC, field("topic_id", UUID), field("partitions", Structs(SHARE_PARTITION))];
const SHARE_PARTITION: &[Field] =
    &[PARTITION, field("start_offset", I64), field("leader_epoch", I32), field("lag", I64).since(1), ERROR, MESSAGE];

pub const STREAMS_GROUP_DESCRIBE: &[Field] = &[THROTTLE, field("groups", Structs(STREAMS_GROUP))];
const STREAMS_GROUP: &[Field] = &[
    ERROR,
    MESSAGE,
    field("group_id", Text),
    field("group_state", Text),
    field("group_epoch", I32),
    field("assignment_epoch", I32),
    field("topology", Nullable(&[field("epoch", I32), field("subtopologies", Structs(SUBTOPOLOGY))])),
    field("members", Structs(STREAMS_MEMBER)),
    field("authorized_operations", I32),
];
const SUBTOPOLOGY: &[Field] = &[
    field("subtopology_id", Text),
    field("source_topics", Array(&Text)),
    field("repartition_sink_topics", Array(&Text)),
    field("state_changelog_topics", Structs(INTERNAL_TOPIC)),
    field("repartition_source_topics", Structs(INTERNAL_TOPIC)),
];
const INTERNAL_TOPIC: &[Field] =
    &[TOPIC, field("partitions", I32), field("replication_factor", I16), field("topic_configs", Structs(KEY_VALUE))];
const KEY_VALUE: &[Field] = &[field("key", Text), field("value", Text)];
const STREAMS_MEMBER: &[Field] = &[
    field("member_id", Text),
    field("member_epoch", I32),
    field("instance_id", Text),
    field("rack_id", Text),
    field("client_id", Text),
    field("client_host", Text),
    field("topology_epoch", I32),
    field("process_id", Text),
    field("user_endpoint", Nullable(&[field("host", Text), field("port", I16)])),
    field("client_tags", Structs(KEY_VALUE)),
    field("task_offsets", Structs(TASK_OFFSET)),
    field("task_end_offsets", Structs(TASK_OFFSET)),
    field("assignment", Struct(TASKS)),
    field("target_assignment", Struct(TASKS)),
    field("is_classic", BOOL),
];
const TASK_OFFSET: &[Field] = &[field("subtopology_id", Text), PARTITION, field("offset", I64)];
const TASKS: &[Field] = &[
    field("active_tasks", Structs(TASK_IDS)),
    field("standby_tasks", Structs(TASK_IDS)),
    field("warmup_tasks", Structs(TASK_IDS)),
];
const TASK_IDS: &[Field] = &[field("subtopology_id", Text), field("partitions", I32S)];

pub const PRODUCE: &[Field] =
    &[field("responses", Structs(&[TOPIC, field("partitions", Structs(PRODUCED))])), THROTTLE];
const PRODUCED: &[Field] = &[
    PARTITION,
    ERROR,
    field("base_offset", I64),
    field("log_append_time_ms", I64),
    field("log_start_offset", I64).since(5),
    field("record_errors", Structs(&[field("batch_index", I32), MESSAGE])).since(8),
    MESSAGE.since(8),
];

/// Also that of CreatePartitions.
pub const CREATE_TOPICS: &[Field] = &[THROTTLE, field("topics", Structs(&[TOPIC, ERROR, MESSAGE]))];
