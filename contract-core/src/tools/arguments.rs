//! Takes one call through the layers that need no type: its name, reading, structure and grounding.

use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::catalog::Catalog;
use super::tool::Tool;
use super::toolbox::Kit;
use crate::extract::ToolCall;
use crate::ground::Source;
use crate::guard::{Guard, Reading};
use crate::json::Kind;
use crate::outcome::{Code, Finish, Grounds, Rejection, RejectionKind, Reply, Violation};
use crate::read::{Arguments, WrittenCall, truncated};
use crate::shape::{Form, Shape, wording};
use crate::tell::ToolForm;
use crate::text::{Cue, Expected, Language, Phrase, literal, quote};

pub(super) struct Examined<'a> {
    /// As the history has it: under the tool's own name, with arguments that any provider takes back.
    pub(super) call: ToolCall,
    /// As the model wrote them.
    pub(super) written: String,
    pub(super) tool: Option<&'a Tool<'a>>,
    pub(super) verdict: Result<Box<Reading>, Rejection>,
}

#[derive(Clone, Copy)]
pub(super) struct Examiner<'a> {
    pub(super) kit: &'a Kit<'a>,
    pub(super) catalog: &'a Catalog,
    pub(super) source: &'a Source,
}

impl<'a> Examiner<'a> {
    /// Without `is_whole`, nothing says that the reply went on to the end of this call.
    pub(super) fn examine(self, id: String, call: WrittenCall, is_whole: bool) -> Examined<'a> {
        let place = self.catalog.find(&call.name);
        let tool = place.map(|place| &self.kit.tools[place]);
        let form = place.map(|place| &self.catalog.forms[place]);
        let written = match &call.arguments {
            Arguments::Json(json) => json.clone(),
            Arguments::Pairs(pairs) => object_of(pairs, form.map(|form| &form.shape)),
            Arguments::Unreadable | Arguments::CutOff => String::new(),
        };
        let reject =
            |kind, violation| Err(rejection(kind, violation, &written, self.kit.language()));
        let is_blank = written.trim().is_empty();
        let verdict = match (&call.arguments, tool.zip(form)) {
            (Arguments::Unreadable, _) => {
                reject(RejectionKind::Syntax, Violation::of(Code::Syntax, Expected::ReadableCall))
            }
            (Arguments::CutOff, _) => Err(self.cut_off()),
            (_, None) => reject(RejectionKind::Structure, self.unknown(&call.name)),
            (_, Some((_, form)))
                if is_blank && !is_whole && !form.shape.root().fields().is_empty() =>
            {
                Err(self.cut_off())
            }
            (_, Some((tool, form))) => check(&tool.guard, form, &written, self.source),
        };
        let arguments = match &verdict {
            _ if is_object(&written) => written.clone(),
            Ok(reading) if reading.document().root().kind() == Kind::Object => {
                reading.document().root().to_json()
            }
            _ => "{}".to_owned(),
        };
        let name = tool.map_or(call.name, |tool| tool.name.clone());
        Examined { call: ToolCall { id, name, arguments }, written, tool, verdict }
    }

    fn cut_off(self) -> Rejection {
        let guard = Guard::from_shape(Shape::of_any_json()).language(self.kit.language());
        guard.reject("", *truncated(0, None))
    }

    /// A name that is nearly a tool's is not taken for it, since the tools may differ by as little.
    fn unknown(self, name: &str) -> Violation {
        const MOST_NAMED: usize = 40;
        let names = || self.catalog.definitions.iter().map(|definition| definition.name.as_str());
        let listed: Vec<_> = names().take(MOST_NAMED).map(literal).collect();
        if listed.is_empty() {
            return Violation::of(Code::Turn, Cue::NoCalls);
        }
        Violation::of(Code::UnknownTool, Expected::OneOfTools(&listed))
            .with_found(Phrase::verbatim(quote(name)))
            .with_suggestion(wording::likely_name(name, names()))
    }
}

pub(super) fn check(
    guard: &Guard<Value>,
    form: &ToolForm,
    written: &str,
    source: &Source,
) -> Result<Box<Reading>, Rejection> {
    // Providers have all of these for a call without arguments.
    let json = if matches!(written.trim(), "" | "null" | "[]" | "\"\"") { "{}" } else { written };
    // With an unknown finish, brackets that are still open are never closed for the model.
    let reply = Reply::new(json).finish(Finish::Unknown);
    let arguments =
        guard.clone().in_form(form.dialect, form.shape.clone()).examine(&reply, Some(source))?;
    if matches!(guard.plain_shape().root().form, Form::Null) {
        return Ok(guard.examine(&Reply::new("null").finish(Finish::Stop), None)?.reading);
    }
    Ok(arguments.reading)
}

pub(super) fn rejection(
    kind: RejectionKind,
    violation: Violation,
    raw: &str,
    language: Language,
) -> Rejection {
    let (violations, raw) = (violation.into(), raw.to_owned());
    Grounds { kind, violations, raw, repairs: Vec::new(), partial: None, language }.into()
}

/// For a reply or a call that breaks the rules of its turn.
pub(super) fn out_of_turn(cue: Cue<'_>, language: Language) -> Rejection {
    rejection(RejectionKind::Structure, Violation::of(Code::Turn, cue), "", language)
}

fn is_object(json: &str) -> bool {
    // A `Value` nests less deeply than a guard reads, and a client must be able to parse this.
    serde_json::from_str::<Map<_, _>>(json).is_ok()
}

/// In tags, `17` may be a number or a text. The field's own type says which.
fn object_of(pairs: &[(String, String)], shape: Option<&Shape>) -> String {
    let member = |(name, value): &(String, String)| {
        let field = shape.and_then(|shape| Some((shape, shape.root().as_object()?.field(name)?)));
        let takes = |kind| field.is_none_or(|(shape, field)| shape.kinds(&field.part).has(kind));
        let bare = match value.trim() {
            "True" => "true",
            "False" => "false",
            "None" => "null",
            other => other,
        };
        let is_json = serde_json::from_str::<IgnoredAny>(bare).is_ok();
        let is_typed = match bare.chars().next() {
            Some('{') => takes(Kind::Object) && (is_json || !takes(Kind::Text)),
            Some('[') => takes(Kind::List) && (is_json || !takes(Kind::Text)),
            Some('n') => is_json && takes(Kind::Null),
            Some('t' | 'f') => is_json && takes(Kind::True),
            Some('"') => false,
            _ => is_json && takes(Kind::Number),
        };
        let json = if is_typed { bare.to_owned() } else { Value::from(value.as_str()).to_string() };
        format!("{}:{json}", Value::from(name.as_str()))
    };
    format!("{{{}}}", pairs.iter().map(member).collect::<Vec<_>>().join(","))
}
