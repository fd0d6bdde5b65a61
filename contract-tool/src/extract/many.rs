//! A batch, from its inputs to its results.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use contract_core::Value;

use super::Extract;
use super::csv::{Layout, Table};
use super::destination::BatchFlags;
use super::intake::Intake;
use super::results::Results;
use super::resume::Earlier;
use super::shard::Shard;
use super::stamper::Stamper;
use crate::batch::{self, Order};
use crate::complaints::Complaints;
use crate::feed::Feed;
use crate::job::Worker;
use crate::output::{self, Stop};
use crate::tally::Tally;
use crate::{input, review};

/// Where the verdict lines go.
struct Sink<'a> {
    results: Option<Results>,
    layout: Option<&'a Layout>,
    out: Option<&'a Path>,
    table: Option<Table<'a>>,
}

pub(super) fn run(
    worker: &Worker<'_>,
    extract: &'static Extract,
    schema_file: &Value,
) -> Result<bool, Stop> {
    let Extract { job, documents, flags, .. } = extract;
    let (guard, inputs) = (worker.extractor.guard(), extract.inputs());
    inputs.check()?;
    let layout = flags.is_csv().then(|| Layout::new(guard.shape(), flags.rows.as_deref()));
    let layout = layout.transpose()?;
    let mut results = flags.results_path().as_deref().map(Results::open).transpose()?;
    let stamper = results.as_ref().map(|_| {
        let pictures = documents.way_with_pictures();
        Stamper::new(guard.shape(), schema_file, job.flags_of_acceptance(), pictures)
    });
    let earlier =
        results.as_mut().zip(stamper.as_ref()).map(|(it, stamper)| Earlier::mended(it, stamper));
    let earlier = earlier.transpose()?.unwrap_or_default();
    let order = if results.is_some() { Order::AsFinished } else { Order::OfInput };
    let mut sink = Sink { results, layout: layout.as_ref(), out: flags.out(), table: None };
    sink.begin_table()?;

    let shard = flags.shard.unwrap_or(Shard::WHOLE);
    let own = [flags.written_files(), job.files()].concat();
    let mut intake = Intake {
        origin: &job.origin,
        documents,
        stamper,
        earlier,
        is_shard: flags.shard.is_some(),
        complaints: Complaints::default(),
    };
    let (feed, reader) = Feed::new(inputs.estimate(shard, &own), move |send| {
        let is_whole =
            inputs.read(shard, &own).all(|found| send(found.and_then(|it| intake.entry(it))));
        is_whole.then_some(intake)
    });
    let ending =
        batch::run(worker, feed, order, flags.checkpoints(), |_, line| sink.add(&line.finish()));
    flags.clear_checkpoints(
        ending.as_ref().is_ok_and(|tally| tally.has_read_all && tally.accepted == tally.done),
    );
    let tally = ending?;
    output::note(&tally);
    // Nobody reads the output any more.
    if !tally.has_read_all {
        return Ok(tally.accepted == tally.done);
    }
    let intake = reader.join().ok().flatten();
    let intake = intake.ok_or_else(|| Stop("the input could not be read to its end".to_owned()))?;
    sink.drop_outdated(&intake.earlier)?;
    if let Some((page, results)) =
        flags.review.as_ref().zip(sink.results.filter(|_| tally.done > 0))
    {
        review::write_page(&results.path, guard, job.contract.flags(), &job.origin, page)?;
    }
    conclusion(&tally, &intake.complaints, &extract.inputs, flags)
}

/// Says whether everything was accepted.
fn conclusion(
    tally: &Tally,
    complaints: &Complaints,
    inputs: &[PathBuf],
    flags: &BatchFlags,
) -> Result<bool, Stop> {
    let trouble = if let Some(summary) = complaints.summary(tally.done) {
        summary
    } else if tally.done == 0 && flags.shard.is_none() && inputs.iter().all(|path| path.is_dir()) {
        "there is no file to extract from".to_owned()
    } else {
        return Ok(tally.accepted == tally.done);
    };
    Err(if let [path] = inputs { input::about(path, trouble) } else { Stop(trouble) })
}

impl Sink<'_> {
    fn begin_table(&mut self) -> Result<(), Stop> {
        let begin = |layout| Table::begin(layout, self.out, self.results.as_ref());
        self.table = self.layout.map(begin).transpose()?;
        Ok(())
    }

    fn add(&mut self, line: &str) -> Result<ControlFlow<()>, Stop> {
        if let Some(results) = &mut self.results {
            results.add(line)?;
        }
        match &mut self.table {
            Some(table) => table.add(line),
            None if self.results.is_some() => Ok(ControlFlow::Continue(())),
            None => output::data(line),
        }
    }

    fn drop_outdated(&mut self, earlier: &Earlier) -> Result<(), Stop> {
        let Some(results) = &mut self.results else { return Ok(()) };
        if earlier.drop_outdated(results)? { self.begin_table() } else { Ok(()) }
    }
}
