//! contract-tool
