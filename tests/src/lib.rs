//! Compiles and runs the code in the README and the manual.
#![cfg(all(doctest, feature = "client", feature = "document", feature = "gate"))]

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    attributes: "docs/attributes.md",
    documents: "docs/documents.md",
    chunks: "docs/chunks.md",
    doubts: "docs/doubts.md",
    gate: "docs/gate.md",
    gate_command: "docs/gate-command.md",
    gate_databases: "docs/gate-databases.md",
    grounding: "docs/grounding.md",
    rules: "docs/rules.md",
    schemas: "docs/schemas.md",
    overview: "docs/overview.md",
    pictures: "docs/pictures.md",
    prompts: "docs/prompts.md",
    production: "docs/production.md",
    recording: "docs/recording.md",
    providers: "docs/providers.md",
    quickstart: "docs/quickstart-zh.md",
    reading: "docs/reading.md",
    telemetry: "docs/telemetry.md",
    tools: "docs/tools.md",
    tools_gated: "docs/tools-gated.md",
    tools_providers: "docs/tools-providers.md",
}
