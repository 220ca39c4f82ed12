apiVersion: v2
name: lagwatch
description: Watches Apache Kafka for consumer lag, data loss and broker faults
version: 0.1.0
appVersion: 0.1.0
