//! The file of tools.

use std::collections::HashSet;
use std::path::Path;

use contract_core::{Guard, Shape, Value};

use crate::arguments::ContractFlags;
use crate::input;
use crate::output::{self, Stop};

/// A guard for each tool, with the pointers that lead somewhere in its arguments. A tool whose schema
/// is unusable is named, and costs none of the others.
pub(super) fn guards(file: &Path, flags: &ContractFlags) -> Result<Vec<Guard<Value>>, Stop> {
    let listed = Shape::from_mcp(&input::json(file)?).map_err(|error| input::about(file, error))?;
    let (mut shapes, mut names) = (Vec::new(), HashSet::new());
    for shape in listed {
        match shape {
            Ok(shape) if names.insert(shape.name().to_owned()) => shapes.push(shape),
            Ok(shape) => {
                return Err(input::about(
                    file,
                    format!("two tools are named `{}`; rename one", shape.name()),
                ));
            }
            Err(error) => output::note(format_args!("note: a tool is left out: {error}")),
        }
    }
    if shapes.is_empty() {
        return Err(input::about(file, "it lists no tool that can be used"));
    }
    if let Some(pointer) = flags.stray_pointer(&shapes) {
        return Err(input::about(file, format!("`{pointer}` is an argument of no tool")));
    }
    shapes.into_iter().map(|shape| flags.within(&shape).guard(shape, file)).collect()
}
