# /usr/share/lagwatch/config.example.yaml has every key.
# Everyone can read this file. Put a secret in /etc/lagwatch/secrets/FILE,
# and name it here as /run/credentials/lagwatch.service/secret_FILE.
clusters:
  - bootstrap: localhost:9092
