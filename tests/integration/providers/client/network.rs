//! Limits of size and time, proxies, headers and transports.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::time::Duration;

use contract_client::{Client, ErrorKind};
use contract_core::json;

use super::{ANA, KEY, ask, ask_streamed, client, kind_of};
use crate::providers::server::{Server, chat, events, frames, receive, stall};

const OPEN_ENDED: &str = "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n";
/// No such host can exist, so only a proxy can answer for it.
const FAR: &str = "http://model.invalid/v1";

fn milliseconds(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// Sends `head`, and then `filler` until the client leaves.
fn endless(head: String, filler: String, pause: Duration) -> Server {
    Server::writing(move |_, _, connection| {
        connection.write_all(head.as_bytes())?;
        loop {
            connection.write_all(filler.as_bytes())?;
            std::thread::sleep(pause);
        }
    })
}

/// The kind that a whole and a streamed call both end with.
fn ending(client: &Client, words: &str) -> ErrorKind {
    let failures = [ask(client).unwrap_err(), ask_streamed(client).1.unwrap_err()];
    assert!(failures.iter().all(|failure| failure.to_string().contains(words)), "{failures:?}");
    assert_eq!(kind_of(&failures[0]), kind_of(&failures[1]));
    kind_of(&failures[0])
}

#[test]
fn an_endless_response_is_refused_once_and_not_asked_for_again() {
    for model in ["openai/m", "ollama/m"] {
        let server = endless(OPEN_ENDED.to_owned() + "data: ", "x".repeat(1 << 16), Duration::ZERO);
        let client = client(model, &server).response_bytes(1 << 20);
        assert_eq!(ending(&client, "larger than 1048576 bytes"), ErrorKind::TooLarge);
        assert_eq!(server.received().len(), 2);
    }
    let server = endless(OPEN_ENDED.to_owned(), " ".repeat(1 << 20), Duration::ZERO);
    assert_eq!(kind_of(&ask(&client("openai/m", &server)).unwrap_err()), ErrorKind::TooLarge);
    let denial = endless(OPEN_ENDED.replace("200", "401"), "x".repeat(1 << 16), Duration::ZERO);
    assert_eq!(kind_of(&ask(&client("openai/m", &denial)).unwrap_err()), ErrorKind::Auth);
}

#[test]
fn each_limit_of_time_has_its_own_error() {
    // It never accepts, so the handshake of TLS gets no answer.
    let deaf = TcpListener::bind("127.0.0.1:0").unwrap();
    let unconnected =
        Client::new("compatible/m").unwrap().retries(0).connect_timeout(milliseconds(50));
    let unconnected = unconnected.base_url(format!("https://{}", deaf.local_addr().unwrap()));
    assert_eq!(ending(&unconnected, "raise the connect timeout"), ErrorKind::ConnectTimeout);

    let silent = Server::writing(|_, _, connection| {
        connection.write_all(OPEN_ENDED.as_bytes()).and_then(|()| stall(connection))
    });
    let idle = client("openai/m", &silent).timeout(milliseconds(50)).retries(0);
    assert_eq!(ending(&idle, "sent nothing for 50ms"), ErrorKind::Timeout);

    let alive = endless(events(""), ": keep-alive\n\n".to_owned(), milliseconds(5));
    let overdue = client("openai/m", &alive).deadline(milliseconds(300));
    assert_eq!(ending(&overdue, "deadline of 300ms"), ErrorKind::Deadline);
    assert!(alive.received().len() <= 2);
}

#[test]
fn blank_lines_before_a_reply_keep_the_call_alive() {
    let server = Server::writing(|_, _, connection| {
        connection.write_all(OPEN_ENDED.as_bytes())?;
        for _ in 0..125 {
            connection.write_all(b"\n")?;
            std::thread::sleep(milliseconds(20));
        }
        connection.write_all(chat(ANA).split_once("\r\n\r\n").unwrap().1.as_bytes())
    });
    assert!(ask(&client("deepseek/m", &server).timeout(milliseconds(2000)).retries(0)).is_ok());
}

#[test]
fn a_stream_that_stays_open_after_its_end_still_gives_its_value() {
    let last = json!({"choices": [{"delta": {"content": ANA}, "finish_reason": "stop"}]});
    let server = endless(frames(&[last]), ": keep-alive\n\n".to_owned(), milliseconds(5));
    assert_eq!(ask_streamed(&client("openai/m", &server)).1.unwrap().age, 30);
}

#[test]
fn bytes_that_are_no_utf8_are_refused_and_a_character_may_arrive_in_pieces() {
    let serve = |name: &'static [u8]| {
        Server::writing(move |_, request, connection| {
            let content = r#"{"name": "@", "age": 30}"#;
            let whole =
                json!({"choices": [{"delta": {"content": content}, "finish_reason": "stop"}]});
            let is_stream = request.body["stream"] == true;
            let text = if is_stream { frames(&[whole]) } else { format!("{OPEN_ENDED}{whole}") };
            let (before, after) = text.split_once('@').unwrap();
            connection.set_nodelay(true)?;
            connection.write_all(before.as_bytes())?;
            for byte in name {
                std::thread::sleep(milliseconds(5));
                connection.write_all(&[*byte])?;
            }
            connection.write_all(after.as_bytes())
        })
    };
    assert_eq!(ending(&client("openai/m", &serve(b"Ren\xe9")), "UTF-8"), ErrorKind::Protocol);
    assert_eq!(
        ask_streamed(&client("openai/m", &serve("安娜".as_bytes()))).1.unwrap().name,
        "安娜"
    );
}

#[test]
fn a_proxy_takes_a_far_server_and_never_loopback() {
    let (proxy, server) = (Server::new([chat(ANA)]), Server::new([chat(ANA)]));
    let client = client("openai/m", &server).proxy(&proxy.url);
    ask(&client).unwrap();
    ask(&client.base_url(FAR)).unwrap();
    let paths =
        |server: &Server| server.received().into_iter().map(|it| it.path).collect::<Vec<_>>();
    assert_eq!(paths(&server), ["/v1/chat/completions"]);
    assert_eq!(paths(&proxy), [format!("{FAR}/chat/completions")]);
}

#[test]
fn a_socks_proxy_works() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("socks5h://{}", listener.local_addr().unwrap());
    let proxy = std::thread::spawn(move || {
        let mut connection = listener.accept().unwrap().0;
        let mut exchange = |length, answer: &[u8]| {
            let mut message = vec![0; length];
            connection.read_exact(&mut message).unwrap();
            connection.write_all(answer).unwrap();
            message
        };
        exchange(3, &[5, 0]);
        let target = exchange(7 + "model.invalid".len(), &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
        receive(&connection);
        connection.write_all(chat(ANA).as_bytes()).unwrap();
        target
    });
    ask(&Client::new("compatible/m").unwrap().base_url(FAR).proxy(url)).unwrap();
    assert!(String::from_utf8_lossy(&proxy.join().unwrap()).contains("model.invalid"));
}

#[test]
fn headers_are_sent_and_replace_ours_and_a_login_in_the_url_becomes_one() {
    let server = Server::new([chat(ANA)]);
    let own = client("openai/m", &server).header("X-Title", "Invoices");
    ask(&own.header("Authorization", "Token t")).unwrap();
    let login = server.url.replace("//", "//ana:p%40ss@");
    ask(&Client::new("compatible/m").unwrap().base_url(login)).unwrap();
    let [first, second] = &server.received()[..] else { panic!() };
    assert_eq!(
        [&first.headers["x-title"], &first.headers["authorization"]],
        ["Invoices", "Token t"]
    );
    assert_eq!(second.headers["authorization"], "Basic YW5hOnBAc3M=");
}

#[test]
fn the_callers_own_reqwest_client_is_used_within_our_limits() {
    let with_own = |server: &Server| {
        let mut headers = http::HeaderMap::new();
        headers.insert("x-own", 1.into());
        let own = reqwest::Client::builder().no_proxy().default_headers(headers).build().unwrap();
        client("openai/m", server).transport(move |request| {
            let own = own.clone();
            async move { own.execute(request.try_into()?).await.map(http::Response::from) }
        })
    };
    let server = Server::new([chat(ANA)]);
    ask(&with_own(&server)).unwrap();
    let headers = &server.received()[0].headers;
    assert_eq!(
        (headers["x-own"].as_str(), &headers["authorization"]),
        ("1", &format!("Bearer {KEY}"))
    );
    assert_eq!(ending(&with_own(&server).response_bytes(10), "10 bytes"), ErrorKind::TooLarge);
}
