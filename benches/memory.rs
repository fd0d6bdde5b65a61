//! The most memory that one check holds, and how it grows with the reply.

#[expect(dead_code, reason = "the speed benchmark uses the rest")]
mod inputs;

fn main() {
    println!("{:<16}{:>18}{:>22}", "reply", "peak / its bytes", "1 MB against 100 KB");
    for (name, reply, check) in inputs::growths() {
        check(&reply(1000));
        let [small, large] = [100_000, 1_000_000].map(reply).map(|reply| {
            f64::from(
                u32::try_from(allocation_counter::measure(|| check(&reply)).bytes_max).unwrap(),
            )
        });
        println!("{name:<16}{:>18.1}{:>22.1}", large / 1e6, large / small);
    }
}
