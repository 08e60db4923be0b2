use std::fmt::Display;

use crate::text::{elements, prose};
use crate::{Figure, Table};

const STYLE: &str = include_str!("page.css");

/// One HTML report, written from the top down. In sentences, text between backticks is set as code.
#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    title: String,
    body: String,
}

impl Page {
    /// A page that holds only its title.
    pub fn new(title: impl Display) -> Self {
        Self { title: title.to_string(), body: String::new() }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: impl Display) -> &mut Self {
        self.add(elements("h2", [text]))
    }

    /// Starts a part of a section.
    pub fn subheading(&mut self, text: impl Display) -> &mut Self {
        self.add(elements("h3", [text]))
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: impl Display) -> &mut Self {
        self.add(prose("p", [text]))
    }

    /// Adds a paragraph in a box, for what the reader must not miss.
    pub fn warning(&mut self, text: impl Display) -> &mut Self {
        self.add(prose("aside", [text]))
    }

    /// Adds a bulleted list.
    pub fn list(&mut self, items: impl IntoIterator<Item = impl Display>) -> &mut Self {
        self.add(format!("<ul>{}</ul>", prose("li", items)))
    }

    /// Adds a row of headline figures, each a label and a short value.
    pub fn facts(
        &mut self,
        facts: impl IntoIterator<Item = (impl Display, impl Display)>,
    ) -> &mut Self {
        let fact = |(label, value)| {
            format!("<div>{}{}</div>", elements("dt", [label]), elements("dd", [value]))
        };
        self.add(format!("<dl>{}</dl>", facts.into_iter().map(fact).collect::<String>()))
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.add(table.html())
    }

    /// Adds a figure with its caption. Narrow figures in a row stand side by side.
    pub fn figure(&mut self, figure: Figure, caption: impl Display) -> &mut Self {
        self.add(figure.html(&prose("figcaption", [caption])))
    }

    /// The finished file.
    pub fn html(&self) -> String {
        let (title, heading) = (elements("title", [&self.title]), elements("h1", [&self.title]));
        let (body, version) = (&self.body, env!("CARGO_PKG_VERSION"));
        format!(
            "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n\
             <meta name='viewport' content='width=device-width, initial-scale=1'>\n\
             {title}\n<style>\n{STYLE}</style></head>\n<body><main>{heading}\n{body}</main>\n\
             <footer>Made by inrush-fault {version}. The results support the statutory assessment \
             and do not replace it.</footer></body></html>\n"
        )
    }

    fn add(&mut self, html: String) -> &mut Self {
        self.body.extend([&html, "\n"]);
        self
    }
}
