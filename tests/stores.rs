//! Key stores and trust stores, as keytool and OpenSSL write them.

use std::process::Command;
use std::sync::LazyLock;

use lagwatch::config::{Identity, Secret, Store};
use lagwatch::tls::{Credentials, certificates};
use lagwatch_lab::process::{Scratch, output_of};
use openssl::x509::X509;

const PASSWORD: &str = "store-hunter2";
const SCRIPT: &str = r#"
set -eu
new() { name=$1; shift; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj "/CN=$name" -keyout "$name.key" -out "$name.pem" "$@"; }
new root; new other; new middle -CA root.pem -CAkey root.key
new zulu -CA root.pem -CAkey root.key; new alpha -CA middle.pem -CAkey middle.key
cat root.pem middle.pem >issuers.pem
pack() { name=$1; shift; openssl pkcs12 -export -name "$name" -in "$name.pem" -inkey "$name.key" -passout "pass:$PASSWORD" "$@"; }
pack zulu -out zulu.p12
pack alpha -chain -CAfile issuers.pem -out openssl.p12
pack alpha -certfile issuers.pem -legacy -out legacy.p12
pack alpha -certfile issuers.pem -keypbe NONE -certpbe NONE -out clear.p12
pack alpha -certfile issuers.pem -nomac -out unsigned.p12
pack alpha -certfile issuers.pem -passout pass: -out empty.p12
pack alpha -certfile issuers.pem -passout pass:pässwörd -out accents.p12

tool() { keytool -J-XX:TieredStopAtLevel=1 -noprompt "$@"; }
copy() { from=$1 to=$2; shift 2; tool -importkeystore -srckeystore "$from" -srcstorepass "$PASSWORD" -destkeystore "$to" -deststorepass "$PASSWORD" "$@"; }
copy zulu.p12 java.p12
copy openssl.p12 java.p12
tool -importcert -alias other -file other.pem -keystore java.p12 -storepass "$PASSWORD"
copy java.p12 java.jks -deststoretype JKS
copy java.p12 java-legacy.p12 -J-Dkeystore.pkcs12.legacy
for name in root other; do tool -importcert -alias $name -file $name.pem -keystore trust.p12 -storepass "$PASSWORD"; done
copy trust.p12 trust-legacy.p12 -J-Dkeystore.pkcs12.legacy
copy trust.p12 trust-open.p12 -J-Dkeystore.pkcs12.macAlgorithm=NONE -J-Dkeystore.pkcs12.certProtectionAlgorithm=NONE
"#;

static FOLDER: LazyLock<Scratch> = LazyLock::new(|| {
    let folder = Scratch::new().unwrap();
    output_of(Command::new("sh").args(["-c", SCRIPT]).env("PASSWORD", PASSWORD).current_dir(folder.path())).unwrap();
    folder
});

fn store(file: &str, password: Option<&str>) -> Store {
    Store { contents: Secret::File(FOLDER.path().join(file)), password: password.map(|text| Secret::Text(text.into())) }
}

fn chain(store: Store, key_password: Option<&str>) -> Result<Vec<String>, String> {
    let key_password = key_password.map(|text| Secret::Text(text.into()));
    Credentials::read(&Identity { store, key: None, key_password }).map(|own| names(&own.chain))
}

fn trusted(file: &str, password: Option<&str>) -> Vec<String> {
    let mut names = names(&certificates(&store(file, password)).unwrap());
    names.sort();
    names.dedup();
    names
}

fn names(certificates: &[X509]) -> Vec<String> {
    let name = |certificate: &X509| certificate.subject_name().entries().next().unwrap().data().as_slice().to_vec();
    certificates.iter().map(|certificate| String::from_utf8_lossy(&name(certificate)).into()).collect()
}

#[test]
fn a_key_store_gives_the_key_of_its_first_alias_with_only_its_own_chain() {
    let files = ["openssl.p12", "legacy.p12", "clear.p12", "unsigned.p12", "java.p12", "java-legacy.p12", "java.jks"];
    let others = [("empty.p12", None), ("accents.p12", Some("pässwörd"))];
    for (file, password) in files.map(|file| (file, Some(PASSWORD))).into_iter().chain(others) {
        assert_eq!(chain(store(file, password), None).unwrap(), ["alpha", "middle", "root"], "{file}");
    }
}

#[test]
fn a_trust_store_gives_every_entry() {
    for file in ["trust.p12", "trust-legacy.p12", "trust-open.p12"] {
        assert_eq!(trusted(file, Some(PASSWORD)), ["other", "root"], "{file}");
    }
    assert_eq!(trusted("trust-open.p12", None), ["other", "root"]);
    assert_eq!(trusted("java.p12", Some(PASSWORD)), ["alpha", "middle", "other", "root", "zulu"]);
    assert_eq!(trusted("java.jks", Some(PASSWORD)), ["alpha", "other", "zulu"]);
    assert_eq!(trusted("java.jks", None), ["alpha", "other", "zulu"]);
}

#[test]
fn a_wrong_password_or_a_missing_key_is_named() {
    for file in ["java.p12", "legacy.p12", "unsigned.p12", "java.jks"] {
        for password in ["wrong-hunter2", "\0"] {
            let cause = chain(store(file, Some(password)), None).unwrap_err();
            assert!(cause.contains("password is wrong") && !cause.contains("hunter2"), "{cause}");
        }
    }
    assert!(chain(store("java.jks", Some(PASSWORD)), Some("wrong")).unwrap_err().contains("key's password is wrong"));
    assert!(chain(store("trust.p12", Some(PASSWORD)), None).unwrap_err().contains("no private key"));
}

#[test]
fn a_damaged_store_is_refused() {
    let whole = std::fs::read(FOLDER.path().join("java.jks")).unwrap();
    for place in 0..whole.len() {
        let mut changed = whole.clone();
        changed[place] ^= 0xff;
        for bytes in [&whole[..place], &changed] {
            FOLDER.write("damaged", bytes).unwrap();
            assert!(chain(store("damaged", Some(PASSWORD)), None).is_err(), "at {place}");
        }
        // Without the store's password no checksum is read, so the damage reaches the key. It must not panic.
        let identity =
            Identity { store: store("damaged", None), key: None, key_password: Some(Secret::Text(PASSWORD.into())) };
        let _ = Credentials::read(&identity);
    }
}
