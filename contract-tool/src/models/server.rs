//! The flags that say where a model is, and how requests travel there.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use contract_client::{Client, Mode};

use crate::output::Stop;
use crate::{input, values};

#[derive(Args)]
pub(super) struct Server {
    /// The address of the API, such as <http://localhost:8080/v1>; no API key is sent there unless
    /// --key-variable names one
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The region of a Bailian key, such as ap-southeast-1
    #[arg(long, conflicts_with = "base_url")]
    region: Option<String>,
    /// The id of a Bailian workspace
    #[arg(long, value_name = "ID", conflicts_with = "base_url")]
    workspace: Option<String>,
    /// The environment variable that holds the API key, in place of the provider's usual one
    #[arg(long, value_name = "NAME")]
    key_variable: Option<String>,
    /// A header to send, such as 'X-Title: Invoices'; may be repeated
    #[arg(long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// A header whose value is in an environment variable, such as X-Gateway-Key=TOKEN; may be repeated
    #[arg(long, value_name = "NAME=VARIABLE")]
    header_variable: Vec<String>,
    /// How to tell the provider the answer's format: schema, json or prompt
    #[arg(long)]
    mode: Option<Mode>,
}

#[derive(Args)]
#[command(next_help_heading = "Network")]
pub(super) struct Travel {
    /// How long to wait for a connection [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    connect_timeout: Option<Duration>,
    /// How long the server may send nothing [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    timeout: Option<Duration>,
    /// How long one call may take in all, with its retries [default: 1800]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    deadline: Option<Duration>,
    /// How many times to retry a request after a temporary network or server error
    #[arg(long, value_name = "COUNT")]
    retries: Option<u32>,
    /// The largest response that is read [default: 32MiB]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    response_bytes: Option<usize>,
    /// An HTTP or SOCKS proxy, in place of the environment's; loopback is always reached directly
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
    /// Certificates in PEM format to trust in addition to the system's
    #[arg(long, value_name = "FILE")]
    root_certificates: Option<PathBuf>,
}

/// The message names neither the variable nor its value, since people pass the key itself by mistake.
fn secret(flag: &str, variable: &str) -> Result<String, Stop> {
    std::env::var(variable).map_err(|_| Stop(format!("the variable that {flag} names is not set")))
}

impl Server {
    pub(super) fn has_address(&self) -> bool {
        self.base_url.is_some() || self.region.is_some() || self.workspace.is_some()
    }

    /// As the target URI from Azure's portal does.
    pub(super) fn names_deployment(&self) -> bool {
        self.base_url.as_ref().is_some_and(|url| url.contains("/deployments/"))
    }

    /// A replay reads no secrets, so the same flags work where the variables are not set.
    pub(super) fn apply(&self, mut client: Client, reads_secrets: bool) -> Result<Client, Stop> {
        if let Some(url) = &self.base_url {
            client = client.base_url(url);
        }
        if let Some(region) = &self.region {
            client = client.region(region);
        }
        if let Some(id) = &self.workspace {
            client = client.workspace(id);
        }
        if let Some(mode) = self.mode {
            client = client.mode(mode);
        }
        // These are split here and not by clap, whose error would repeat the value.
        for header in &self.header {
            let form = || Stop("write --header as 'NAME: VALUE'".to_owned());
            let (name, value) = header.split_once(':').ok_or_else(form)?;
            client = client.header(name, value);
        }
        if !reads_secrets {
            return Ok(client);
        }
        for header in &self.header_variable {
            let form = || Stop("write --header-variable as NAME=VARIABLE".to_owned());
            let (name, variable) = header.split_once('=').ok_or_else(form)?;
            client = client.header(name, secret("--header-variable", variable)?);
        }
        if let Some(variable) = &self.key_variable {
            client = client.api_key(secret("--key-variable", variable)?);
        }
        Ok(client)
    }
}

impl Travel {
    pub(super) fn apply(&self, mut client: Client) -> Result<Client, Stop> {
        if let Some(timeout) = self.connect_timeout {
            client = client.connect_timeout(timeout);
        }
        if let Some(timeout) = self.timeout {
            client = client.timeout(timeout);
        }
        if let Some(deadline) = self.deadline {
            client = client.deadline(deadline);
        }
        if let Some(retries) = self.retries {
            client = client.retries(retries);
        }
        if let Some(bytes) = self.response_bytes {
            client = client.response_bytes(bytes);
        }
        if let Some(url) = &self.proxy {
            client = client.proxy(url);
        }
        if let Some(path) = &self.root_certificates {
            let pem = input::text(path)
                .map_err(|Stop(cause)| Stop(format!("{cause}; certificates must be PEM")))?;
            client = client.root_certificates(pem);
        }
        Ok(client)
    }
}
