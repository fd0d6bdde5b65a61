//! contract-formats
