//! The value of `sasl.jaas.config`: one login module, its flag, and its options. No message quotes any of it.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::str::Chars;

const FORM: &str = "write it as: ModuleName required key=\"value\" ...; and end each line but the last with \\";

#[derive(PartialEq)]
pub struct Login {
    /// Without its package.
    pub module: String,
    pub options: BTreeMap<String, String>,
}

#[derive(PartialEq)]
enum Token {
    Word(String),
    Equals,
    End,
}

pub fn parse(text: &str) -> Result<Login, String> {
    let refuse = |cause: &str| format!("sasl.jaas.config {cause}; {FORM}");
    let mut chars = text.chars().peekable();
    let tokens: Option<Vec<_>> = std::iter::from_fn(|| token(&mut chars)).collect();
    let tokens = tokens.ok_or_else(|| refuse("has a quote that is not closed"))?;
    let [Token::Word(module), Token::Word(flag), options @ .., Token::End] = &tokens[..] else {
        return Err(refuse("does not start with a module and a flag, or does not end with ;"));
    };
    if !["required", "requisite", "sufficient", "optional"].contains(&flag.to_lowercase().as_str()) {
        return Err(refuse("lacks the flag after its module"));
    }
    let options = options.chunks(3).map(|option| match option {
        [Token::Word(key), Token::Equals, Token::Word(value)] => Ok((key.clone(), value.clone())),
        _ => Err(refuse("has an option that is not key=value, or a second module")),
    });
    let module = module.rsplit('.').next().unwrap_or_default().to_owned();
    Ok(Login { module, options: options.collect::<Result<_, _>>()? })
}

/// The inner value is absent for a quote that is not closed.
fn token(chars: &mut Peekable<Chars<'_>>) -> Option<Option<Token>> {
    while chars.next_if(|c| c.is_whitespace()).is_some() {}
    Some(match chars.next()? {
        '=' => Some(Token::Equals),
        ';' => Some(Token::End),
        quote @ ('"' | '\'') => quoted(chars, quote).map(Token::Word),
        first => {
            let rest = std::iter::from_fn(|| chars.next_if(|&c| !c.is_whitespace() && !"=;".contains(c)));
            Some(Token::Word(std::iter::once(first).chain(rest).collect()))
        }
    })
}

fn quoted(chars: &mut Peekable<Chars<'_>>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        match chars.next()? {
            '\\' => text.push(match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            }),
            c if c == quote => return Some(text),
            c => text.push(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_can_be_bare_or_in_either_quote() {
        let login = parse(r#" a.b.Krb5LoginModule REQUIRED useKeyTab = true a='x;y="z"' b="q\"\\" ; "#).unwrap();
        assert_eq!(login.module, "Krb5LoginModule");
        assert_eq!(Vec::from_iter(login.options.values()), [r#"x;y="z""#, r#"q"\"#, "true"]);
    }

    #[test]
    fn a_refusal_quotes_nothing() {
        for text in
            ["M required password=\"hunter2", "M required password=hunter2", "M hunter2;", "M required hunter2;"]
        {
            assert!(parse(text).is_err_and(|cause| !cause.contains("hunter2")), "{text}");
        }
    }
}
