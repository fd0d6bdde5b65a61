//! Headless Chromium, driven through `chromedriver`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use contract_core::{Value, json};
use tempfile::TempDir;

use crate::programs::folder::Folder;

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
    /// Holds the profile and the downloads.
    home: TempDir,
}

/// The program that `variable` names, or else the first of `names` on the `PATH`.
fn program(variable: &str, names: &[&str]) -> PathBuf {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
    let mut paths =
        names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    let found = std::env::var_os(variable).map(PathBuf::from).or(paths.find(|path| path.is_file()));
    found.unwrap_or_else(|| panic!("install {}, or set {variable}; see CONTRIBUTING.md", names[0]))
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout.trim_ascii() == b"0")
}

impl Browser {
    /// Makes a page from `run` with the flags, and opens it as a file.
    pub fn reviewing(folder: &Folder, flags: &str, run: &str) -> Self {
        let outcome = folder.run(format!("review --out page.html {flags}").trim_end(), run);
        assert_eq!(outcome.status, 0, "{}", outcome.notes);
        let browser = Self::start();
        let page = url::Url::from_file_path(folder.0.path().join("page.html")).unwrap();
        browser.post("/url", &json!({"url": page.as_str()}));
        browser
    }

    fn start() -> Self {
        let mut driver = Command::new(program("CONTRACT_CHROMEDRIVER", &["chromedriver"]))
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut said = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = said.find_map(|line| {
            line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok()
        });
        let home = tempfile::tempdir().unwrap();
        let mut browser = Self { driver, port: port.unwrap(), session: String::new(), home };

        let profile = format!("--user-data-dir={}", browser.home.path().join("profile").display());
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-dev-shm-usage",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--window-size=1280,900",
            &profile,
        ];
        // As root, Chromium does not start with its sandbox.
        flags.extend(is_root().then_some("--no-sandbox"));
        let binary =
            program("CONTRACT_CHROMIUM", &["chromium", "chromium-browser", "google-chrome"]);
        let wanted = json!({
            "goog:chromeOptions": {"binary": binary, "args": flags},
            "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"},
        });
        let started = browser.post("", &json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("/{}", started["sessionId"].as_str().unwrap());
        let downloads = json!({"behavior": "allow", "downloadPath": browser.home.path()});
        browser.devtools("Browser.setDownloadBehavior", &downloads);
        browser
    }

    fn request(&self, method: &str, path: &str, body: &str) -> io::Result<Value> {
        let mut connection = TcpStream::connect(("127.0.0.1", self.port))?;
        let (session, length) = (&self.session, body.len());
        let head = format!("{method} /session{session}{path} HTTP/1.1\r\nHost: 127.0.0.1");
        connection
            .write_all(format!("{head}\r\nContent-Length: {length}\r\n\r\n{body}").as_bytes())?;
        let mut response = BufReader::new(connection);
        let headers = response.by_ref().lines().map_while(Result::ok);
        let length = headers
            .take_while(|line| !line.is_empty())
            .filter_map(|line| {
                line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok()
            })
            .last();
        Ok(serde_json::from_reader(response.take(length.unwrap_or(0)))?)
    }

    #[track_caller]
    fn post(&self, path: &str, body: &Value) -> Value {
        let value = self.request("POST", path, &body.to_string()).unwrap()["value"].take();
        assert!(value.get("stacktrace").is_none(), "{path}: {}", value["message"]);
        value
    }

    pub fn devtools(&self, command: &str, parameters: &Value) {
        self.post("/goog/cdp/execute", &json!({"cmd": command, "params": parameters}));
    }

    /// Presses each key. `↓↑→←`, `⏎`, `⇥` and `⎋` are the arrows, Enter, Tab and Escape.
    pub fn press(&self, keys: &str) {
        let code = |key| match key {
            '⇥' => '\u{e004}',
            '⏎' => '\u{e007}',
            '⎋' => '\u{e00c}',
            '←' => '\u{e012}',
            '↑' => '\u{e013}',
            '→' => '\u{e014}',
            '↓' => '\u{e015}',
            other => other,
        };
        let stroke = |key| ["keyDown", "keyUp"].map(|way| json!({"type": way, "value": code(key)}));
        let actions: Vec<_> = keys.chars().flat_map(stroke).collect();
        self.post(
            "/actions",
            &json!({"actions": [{"type": "key", "id": "keys", "actions": actions}]}),
        );
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let found = self.post("/element", &json!({"using": "css selector", "value": selector}));
        let id = found.as_object().unwrap().values().find_map(Value::as_str).unwrap();
        self.post(&format!("/element/{id}/click"), &json!({}));
    }

    #[track_caller]
    pub fn value_of(&self, expression: &str) -> Value {
        self.post("/execute/sync", &json!({"script": format!("return {expression}"), "args": []}))
    }

    /// The text of each element that `selector` finds.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let all = format!(
            "[...document.querySelectorAll({})].map(it => it.textContent)",
            json!(selector)
        );
        serde_json::from_value(self.value_of(&all)).unwrap()
    }

    /// The path of the row that has the keyboard.
    pub fn place(&self) -> Value {
        self.value_of("document.activeElement.closest('.row')?.dataset.path")
    }

    pub fn reload(&self) {
        self.post("/refresh", &json!({}));
    }

    /// Downloads by the key. By then the page must have asked for no address and logged no error.
    pub fn download(&self) -> String {
        self.press("d");
        let path = self.home.path().join("run.gold.jsonl");
        let read = |_| {
            std::thread::sleep(Duration::from_millis(50));
            std::fs::read_to_string(&path).ok().filter(|text| !text.is_empty())
        };
        let text = (0..1200).find_map(read).expect("nothing was downloaded");
        std::fs::remove_file(path).unwrap();
        assert_eq!(self.post("/se/log", &json!({"type": "browser"})), json!([]));
        assert_eq!(self.requests(), [""; 0]);
        text
    }

    /// What the page has asked for, other than itself.
    fn requests(&self) -> Vec<String> {
        let log = self.post("/se/log", &json!({"type": "performance"}));
        let address = |entry: &Value| {
            let event: Value = entry["message"].as_str()?.parse().ok()?;
            let request = &event["message"]["params"];
            let (page, url) =
                (request["documentURL"].as_str()?, request["request"]["url"].as_str()?);
            let is_foreign = !url.ends_with("/page.html") && !url.starts_with("data:");
            (page.contains("/page.html") && is_foreign).then(|| url.to_owned())
        };
        log.as_array().unwrap().iter().filter_map(address).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.request("DELETE", "", "");
        _ = self.driver.kill();
        _ = self.driver.wait();
    }
}
