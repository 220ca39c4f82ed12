#!/usr/bin/env bash
# Makes a private authority and certificates in the working folder. With `stores`, also Java's key and trust stores.
set -euo pipefail
store=store-hunter2 key=key-hunter2

authority() { openssl req -x509 -newkey rsa:2048 -nodes -subj "/CN=$1" -keyout "$1.key" -out "$1.pem"; }
# Takes a name, its authority, its days of life and its alternative name.
issue() {
    openssl req -newkey rsa:2048 -nodes -subj "/CN=$1" -keyout "$1.key" |
        openssl x509 -req -CA "$2.pem" -CAkey "$2.key" -days "$3" -extfile <(echo "subjectAltName=$4") -out "$1.pem"
    cat "$1.key" "$1.pem" >"$1.both.pem"
}
authority ca
authority other-ca
issue broker ca 30 IP:127.0.0.1
issue expired ca -1 IP:127.0.0.1
issue misnamed ca 30 DNS:elsewhere.invalid
issue client ca 30 DNS:client
issue renewed ca 60 DNS:renewed
issue stranger other-ca 30 DNS:client
[[ ${1:-} == stores ]] || exit 0

tool() { keytool -J-XX:TieredStopAtLevel=1 -noprompt "$@"; }
openssl pkcs8 -topk8 -v1 PBE-SHA1-3DES -in client.key -passout "pass:$key" -out client.pkcs8.key
openssl rsa -traditional -aes256 -in client.key -passout "pass:$key" -out client.legacy.key
openssl pkcs12 -export -name client -in client.pem -inkey client.key -passout "pass:$store" -out client.p12
openssl pkcs12 -export -legacy -in client.pem -inkey client.key -certfile ca.pem -passout "pass:$store" -out client.legacy.p12
tool -importkeystore -srckeystore client.p12 -srcstorepass "$store" -srcalias client \
    -destkeystore client.jks -deststoretype JKS -deststorepass "$store" -destkeypass "$key"
tool -importcert -file ca.pem -keystore ca.jks -storetype JKS -storepass "$store"
tool -importcert -file ca.pem -keystore ca.p12 -storetype PKCS12 -storepass "$store"

# The way that Kafka's documentation has long taught: a version 1 certificate with only a common name.
docs=(-keystore docs.jks -storepass "$store")
tool "${docs[@]}" -alias localhost -genkeypair -keyalg RSA -dname CN=localhost
tool "${docs[@]}" -alias localhost -certreq | openssl x509 -req -CA ca.pem -CAkey ca.key -days 30 -out docs.pem
tool "${docs[@]}" -alias CARoot -importcert -file ca.pem
tool "${docs[@]}" -alias localhost -importcert -file docs.pem
