//! contract-client
