# lagwatch in a broker's pod. The broker is a stand-in for yours: one node, with SASL PLAIN and no TLS.
# First: kubectl create secret generic lagwatch-login --from-literal=password="$(openssl rand -hex 16)"
apiVersion: v1
kind: ConfigMap
metadata:
  name: lagwatch-sidecar
data:
  lagwatch.yaml: |
    clusters:
      - name: main
        # Only the way in. lagwatch then asks every broker, at its advertised address.
        bootstrap: localhost:9092
        sasl:
          mechanism: PLAIN
          username: lagwatch
          password_file: /etc/lagwatch/login/password
---
apiVersion: v1
kind: Service
metadata:
  name: kafka
spec:
  clusterIP: None
  # A pod is unready while any of its containers is down. This keeps the broker's address when lagwatch is.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: kafka}
  ports:
    - {name: kafka, port: 9092}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: kafka
spec:
  serviceName: kafka
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: kafka}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kafka}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9308"
        prometheus.io/path: /metrics
        kubectl.kubernetes.io/default-container: kafka
    spec:
      automountServiceAccountToken: false
      # The broker's image would read a Service's KAFKA_* variables as settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        # Listed first, so it starts first. As an init container, it would hold the broker back if it failed to start.
        - name: lagwatch
          image: lagwatch:0.1.0 # build it from deploy/Dockerfile, and put your registry's name here
          args:
            - --config.file=/etc/lagwatch/config/lagwatch.yaml
            - --storage.path=/var/lib/lagwatch/data
          ports:
            - {name: metrics, containerPort: 9308}
          # /-/healthy never waits for Kafka. There is no readiness probe, since it would count for the broker too.
          startupProbe:
            httpGet: {path: /-/healthy, port: metrics}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /-/healthy, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {cpu: "1", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: lagwatch-config, mountPath: /etc/lagwatch/config, readOnly: true}
            - {name: lagwatch-login, mountPath: /etc/lagwatch/login, readOnly: true}
            - {name: lagwatch-state, mountPath: /var/lib/lagwatch}

        - name: kafka
          image: apache/kafka:3.9.1
          env:
            - name: LAGWATCH_PASSWORD
              valueFrom:
                secretKeyRef: {name: lagwatch-login, key: password}
            - {name: KAFKA_NODE_ID, value: "1"}
            - {name: KAFKA_PROCESS_ROLES, value: "broker,controller"}
            - {name: KAFKA_CONTROLLER_QUORUM_VOTERS, value: "1@localhost:9093"}
            - {name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER}
            - {name: KAFKA_LISTENERS, value: "CLIENT://:9092,CONTROLLER://localhost:9093,BROKER://localhost:9094"}
            - {name: KAFKA_ADVERTISED_LISTENERS, value: "CLIENT://kafka-0.kafka:9092,BROKER://localhost:9094"}
            - name: KAFKA_LISTENER_SECURITY_PROTOCOL_MAP
              value: CLIENT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT,BROKER:PLAINTEXT
            - {name: KAFKA_INTER_BROKER_LISTENER_NAME, value: BROKER}
            - {name: KAFKA_SASL_ENABLED_MECHANISMS, value: PLAIN}
            - name: KAFKA_LISTENER_NAME_CLIENT_PLAIN_SASL_JAAS_CONFIG
              value: org.apache.kafka.common.security.plain.PlainLoginModule required user_lagwatch="$(LAGWATCH_PASSWORD)";
            - {name: KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR, value: "1"}
            - {name: KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR, value: "1"}
            - {name: KAFKA_TRANSACTION_STATE_LOG_MIN_ISR, value: "1"}
            # Below the volume's root, whose lost+found Kafka would refuse.
            - {name: KAFKA_LOG_DIRS, value: /var/lib/kafka/data/log}
          ports:
            - {name: kafka, containerPort: 9092}
          readinessProbe:
            tcpSocket: {port: kafka}
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            runAsUser: 1000
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: kafka-data, mountPath: /var/lib/kafka/data}
      volumes:
        - name: lagwatch-config
          configMap: {name: lagwatch-sidecar}
        - name: lagwatch-login
          secret: {secretName: lagwatch-login}
  volumeClaimTemplates:
    - metadata: {name: kafka-data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 10Gi}}
    # Apart from the broker's, so that lagwatch can still record events when that disk fills.
    - metadata: {name: lagwatch-state}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
