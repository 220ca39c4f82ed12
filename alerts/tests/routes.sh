#!/usr/bin/env bash
# Checks that alertmanager.example.yml is valid and sends every alert to the right receiver. Needs amtool, and no server.
set -euo pipefail

cd "$(dirname "$0")/.."
config=alertmanager.example.yml
failed=0
checked=()

# route RECEIVER LABEL...
route() {
    local want=$1 got
    shift
    # Debian's amtool has a default server, and warns on each call that the file overrides it.
    got=$(amtool config routes test --config.file="$config" "$@" 2>&1 | sed '/^Warning: --config.file flag overrides/d') || true
    if [[ $got != "$want" ]]; then
        echo "FAIL $*: goes to $got, not $want" >&2
        failed=1
    fi
}

# expect HOURS SEVERITY ALERT...: tries each alert with a known team, an unknown one and none.
expect() {
    local hours=$1 severity=$2 alert
    shift 2
    for alert in "$@"; do
        route "billing-$hours" "alertname=$alert" "severity=$severity" team=billing
        route "platform-$hours" "alertname=$alert" "severity=$severity" team=unknown
        route "platform-$hours" "alertname=$alert" "severity=$severity"
        checked+=("$alert/$severity")
    done
}

amtool check-config "$config"

expect on-call critical \
    KafkaConsumerGroup{Behind,Stalled,DataLossImminent,DataLost} KafkaPartitions{Offline,UnderMinIsr,OnLastReplica} \
    Kafka{ClusterUnreachable,QuorumLeaderless,UncleanElection,LogDirOffline} LagwatchDown
expect on-call warning Kafka{PartitionsUnderReplicated,IsrFlapping,BrokerDown,TransactionHanging}
expect working-hours warning \
    KafkaConsumerGroup{Behind,LagGrowing,DataLossAhead,Stopped,PossiblyStalled,Uncommitted} \
    KafkaConsumerGroup{Rebalancing,Missing,OffsetsExpiring,OffsetReset} \
    Kafka{BrokerSlow,BrokerMetadataStuck,ReassignmentStuck,DiskFilling,CanaryFailing,ProducerDelayed} Lagwatch{Blind,Degraded}

# Any other rule goes by its severity: it pages only if it is critical.
while read -r alert severity; do
    if [[ " ${checked[*]} " == *" $alert/$severity "* ]]; then continue; fi
    if [[ $severity == critical ]]; then hours=on-call; else hours=working-hours; fi
    expect "$hours" "$severity" "$alert"
done < <(awk '$2 == "alert:" { name = $3 } $1 == "severity:" { print name, $2 }' ./*.rules.yml)

if ((failed)); then exit 1; fi
echo "Routes are right for ${#checked[@]} alerts"
