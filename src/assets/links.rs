//! The links from an alert to lagwatch's pages, as templates.

use std::str::FromStr;

use crate::model::About;

/// Where people reach lagwatch.
#[derive(Clone, Debug)]
pub struct BaseUrl(String);

impl Default for BaseUrl {
    fn default() -> Self {
        Self(r#"{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}"#.into())
    }
}

impl FromStr for BaseUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // It goes into a template inside YAML, and has a path added.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~:/[]%".contains(c);
        let url = text.trim_end_matches('/');
        if (url.starts_with("http://") || url.starts_with("https://")) && url.chars().all(is_plain) {
            Ok(Self(url.into()))
        } else {
            Err("it must be like https://lagwatch.example, with at most a port and a path".into())
        }
    }
}

impl BaseUrl {
    pub fn template(&self) -> &str {
        &self.0
    }

    pub fn runbook(&self, alert: &str) -> String {
        format!("{}/docs/runbooks/{alert}.md", self.0)
    }

    /// A topic has no page, so it gets its cluster's.
    pub fn page(&self, subject: About) -> String {
        let cluster = "cluster={{ urlquery $labels.kafka_cluster }}";
        let path = match subject {
            About::Cluster | About::Topic => format!("/?{cluster}"),
            About::Broker => format!("/broker?{cluster}&broker={{{{ urlquery $labels.broker }}}}"),
            About::Group | About::GroupOnTopic => {
                format!("/group?{cluster}&group={{{{ urlquery $labels.consumergroup }}}}")
            }
        };
        format!("{}{path}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_loses_its_last_slash_and_cannot_break_out_of_a_rule() {
        let base: BaseUrl = "https://ops.example:8443/lagwatch/".parse().unwrap();
        assert_eq!(base.runbook("A"), "https://ops.example:8443/lagwatch/docs/runbooks/A.md");
        for text in ["", "ops.example", "https://", "http://a/{{", "http://a'", "http://a\nb", "http://a?b"] {
            assert!(text.parse::<BaseUrl>().is_err(), "{text}");
        }
    }
}
