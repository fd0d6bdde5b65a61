//! Answers from a recording.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use contract_core::Date;
use contract_io::files::{self, Line};

use super::difference;
use super::entry::{Asked, Entry, FORMAT, Header, KIND, Outcome};

/// A request with a new source is held against this many others, so a miss costs a bounded time.
const MOST_COMPARED: usize = 200;

pub(super) struct Player {
    pub(super) today: Date,
    calls: Vec<Replies>,
    by_source: HashMap<String, Vec<usize>>,
    /// The places of the requests that held a key, which no index can find.
    masked: Vec<usize>,
}

/// Those to one request, in the order in which they came. The last is given again and again.
struct Replies {
    request: Asked,
    is_private: bool,
    outcomes: Vec<Outcome>,
    given: AtomicUsize,
}

pub(super) fn header(line: &str) -> Option<Header> {
    serde_json::from_str(line).ok().filter(|header: &Header| header.kind == KIND)
}

impl Player {
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        let file = File::open(path).map_err(|error| error.to_string())?;
        let mut lines = files::lines(file).map(|line| {
            let Line { number, text } = line.map_err(|error| error.to_string())?;
            text.map(|text| (number, text)).map_err(|error| format!("line {number}: {error}"))
        });
        let first = lines.next().transpose()?;
        let today = match first.and_then(|(_, line)| header(&line)) {
            Some(Header { format, .. }) if format > FORMAT => {
                return Err(format!(
                    "it has recording format {format}, and this program reads up to {FORMAT}; upgrade it"
                ));
            }
            Some(Header { today: Some(today), .. }) => today,
            _ => return Err("it is no recording, or its first line is damaged".to_owned()),
        };
        let mut player =
            Self { today, calls: Vec::new(), by_source: HashMap::new(), masked: Vec::new() };
        for line in lines {
            let (number, line) = line?;
            let damaged =
                |_| format!("line {number} is damaged or cut off; remove it, or record again");
            player.add(serde_json::from_str(&line).map_err(damaged)?);
        }
        Ok(player)
    }

    fn add(&mut self, Entry { request, sensitive, masked, outcome }: Entry) {
        let places = self.by_source.entry(request.source().to_owned()).or_default();
        if let Some(place) = places.iter().find(|place| self.calls[**place].request == request) {
            return self.calls[*place].outcomes.push(outcome);
        }
        places.push(self.calls.len());
        self.masked.extend(masked.then_some(self.calls.len()));
        self.calls.push(Replies {
            request,
            is_private: sensitive || masked,
            outcomes: vec![outcome],
            given: AtomicUsize::new(0),
        });
    }

    fn with_source_of(&self, request: &Asked) -> impl Iterator<Item = &Replies> {
        let places = self.by_source.get(request.source()).into_iter().flatten();
        places.map(|place| &self.calls[*place])
    }

    pub(super) fn next(&self, request: &Asked) -> Option<&Outcome> {
        let mut masked = self.masked.iter().map(|place| &self.calls[*place]);
        let replies = (self.with_source_of(request).find(|replies| replies.request == *request))
            .or_else(|| masked.find(|replies| replies.request.is_masked_form_of(request)))?;
        replies
            .outcomes
            .get(replies.given.fetch_add(1, Ordering::Relaxed))
            .or(replies.outcomes.last())
    }

    /// How `request` differs from the nearest that was recorded.
    pub(super) fn changes(&self, request: &Asked, is_sensitive: bool) -> Option<String> {
        let distance = |replies: &&Replies| difference::distance(&replies.request, request);
        let nearest = (self.with_source_of(request).min_by_key(distance))
            .or_else(|| self.calls.iter().take(MOST_COMPARED).min_by_key(distance))?;
        Some(difference::describe(&nearest.request, request, is_sensitive || nearest.is_private))
    }
}
