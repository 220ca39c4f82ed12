//! The notation of the texts in the table of conditions.
//!
//! | Written | Gives |
//! |---|---|
//! | `{lag}` | The figure of that name |
//! | `{?down}` | Nothing, but counts as a figure that must be known |
//! | `[a]` | `a` if its figures are known, and otherwise nothing. Those in inner brackets do not count |
//! | `[a\|b]` | The first of them whose figures are known |

#[derive(Debug, PartialEq)]
pub struct Sentence<'a>(pub Vec<Part<'a>>);

#[derive(Debug, PartialEq)]
pub enum Part<'a> {
    Words(&'a str),
    Figure(&'a str),
    Guard(&'a str),
    Choice(Vec<Sentence<'a>>),
}

impl<'a> Sentence<'a> {
    /// Absent if a bracket or a brace is unmatched.
    pub fn parse(mut text: &'a str) -> Option<Self> {
        Self::take(&mut text).filter(|_| text.is_empty())
    }

    /// Text that does not parse stands as it is. A test keeps such text out of the table.
    pub fn new(text: &'a str) -> Self {
        Self::parse(text).unwrap_or_else(|| Self(vec![Part::Words(text)]))
    }

    /// Stops before a `|` or `]` that is not its own.
    fn take(rest: &mut &'a str) -> Option<Self> {
        let mut parts = Vec::new();
        loop {
            let (words, after) = rest.split_at(rest.find(['{', '}', '[', '|', ']']).unwrap_or(rest.len()));
            parts.extend((!words.is_empty()).then_some(Part::Words(words)));
            *rest = after;
            if let Some(inside) = rest.strip_prefix('{') {
                let name;
                (name, *rest) = inside.split_once('}')?;
                parts.push(name.strip_prefix('?').map_or(Part::Figure(name), Part::Guard));
            } else if rest.starts_with('[') {
                let mut choices = Vec::new();
                while let Some(inside) = rest.strip_prefix(['[', '|']) {
                    *rest = inside;
                    choices.push(Self::take(rest)?);
                }
                *rest = rest.strip_prefix(']')?;
                parts.push(Part::Choice(choices));
            } else {
                return Some(Self(parts));
            }
        }
    }

    /// The figures outside its brackets.
    pub fn needs(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter_map(|part| match part {
            Part::Figure(name) | Part::Guard(name) => Some(*name),
            Part::Words(_) | Part::Choice(_) => None,
        })
    }

    /// All of its figures, each once.
    pub fn figures(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        let found = self.0.iter().flat_map(|part| match part {
            Part::Words(_) => Vec::new(),
            Part::Figure(name) | Part::Guard(name) => vec![*name],
            Part::Choice(choices) => choices.iter().flat_map(Self::figures).collect(),
        });
        for name in found {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    pub fn say(&self, figure: &dyn Fn(&str) -> Option<String>) -> String {
        let is_known = |choice: &&Self| choice.needs().all(|name| figure(name).is_some());
        let said = self.0.iter().map(|part| match part {
            Part::Words(words) => (*words).to_owned(),
            Part::Figure(name) => figure(name).unwrap_or_else(|| "unknown".into()),
            Part::Guard(_) => String::new(),
            Part::Choice(choices) => choices.iter().find(is_known).map(|choice| choice.say(figure)).unwrap_or_default(),
        });
        said.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn say(text: &str) -> String {
        Sentence::parse(text).unwrap().say(&|name| (name == "known").then(|| "[{7}]".into()))
    }

    #[test]
    fn a_part_drops_out_with_its_figure_and_a_value_stays_text() {
        assert_eq!(say("a[ {known}][ {other}]."), "a [{7}].");
        assert_eq!(say("[{other}|{?other}b|{?known}c|d]"), "c");
        assert_eq!(say("[a[ {other}| b]][{other}[ c]]"), "a b");
        assert_eq!(say("{other}"), "unknown");
    }

    #[test]
    fn an_unmatched_mark_is_refused() {
        for text in ["[a", "a]", "a|b", "{a", "a}", "[[a]", "[a}]"] {
            assert_eq!(Sentence::parse(text), None, "{text}");
        }
    }
}
