//! The size that a stream has after its filters.

use std::borrow::Cow;

use flate2::{Decompress, FlushDecompress, Status};
use hayro::hayro_syntax::object::{Array, Dict, Name};
use weezl::decode::Decoder;
use weezl::{BitOrder, LzwStatus};

/// The size of Flate's window, and of the pieces that are unpacked at a time.
const PIECE: usize = 32 << 10;

#[derive(Clone, Copy)]
pub(super) enum Filter {
    Flate,
    Lzw,
    RunLength,
    Ascii85,
    Hex,
}

#[derive(Clone, Copy)]
pub(super) struct Unpacked {
    /// Unpacking stops soon after this is past the room.
    pub(super) size: usize,
    pub(super) is_broken: bool,
}

impl Filter {
    /// Those of images are left out, because their size follows from their pixels.
    pub(super) fn all_of(stream: &Dict<'_>) -> Vec<Self> {
        let names = |key| match stream.get::<Array<'_>>(key) {
            Some(names) => names.iter::<Name<'_>>().collect::<Vec<_>>(),
            None => stream.get::<Name<'_>>(key).into_iter().collect(),
        };
        let names = names("F").into_iter().chain(names("Filter"));
        names
            .filter_map(|name| match &*name {
                b"FlateDecode" | b"Fl" => Some(Self::Flate),
                b"LZWDecode" | b"LZW" => Some(Self::Lzw),
                b"RunLengthDecode" | b"RL" => Some(Self::RunLength),
                b"ASCII85Decode" | b"A85" => Some(Self::Ascii85),
                b"ASCIIHexDecode" | b"AHx" => Some(Self::Hex),
                _ => None,
            })
            .collect()
    }
}

pub(super) fn unpack(data: &[u8], filters: &[Filter], room: usize) -> Unpacked {
    let (mut unpacked, mut data) =
        (Unpacked { size: data.len(), is_broken: false }, Cow::Borrowed(data));
    for (count, filter) in filters.iter().enumerate() {
        let mut out = Out { kept: (count + 1 < filters.len()).then(Vec::new), size: 0, room };
        match filter {
            Filter::Flate => unpacked.is_broken |= !flate(&data, &mut out),
            Filter::Lzw => lzw(&data, &mut out),
            Filter::RunLength => run_length(&data, &mut out),
            Filter::Ascii85 => ascii85(&data, &mut out),
            Filter::Hex => hex(&data, &mut out),
        }
        unpacked.size = out.size;
        match out.kept {
            Some(kept) if out.size <= room => data = Cow::Owned(kept),
            _ => break,
        }
    }
    unpacked
}

/// Counts bytes, and keeps them only for a further filter.
struct Out {
    kept: Option<Vec<u8>>,
    size: usize,
    room: usize,
}

impl Out {
    /// Says whether there is room for more.
    fn push(&mut self, bytes: &[u8]) -> bool {
        self.size += bytes.len();
        if let Some(kept) = self.kept.as_mut().filter(|_| self.size <= self.room) {
            kept.extend_from_slice(bytes);
        }
        self.size <= self.room
    }
}

/// Says whether the data is sound.
fn flate(data: &[u8], out: &mut Out) -> bool {
    if inflate(Decompress::new(true), data, out) {
        return true;
    }
    // The library tries again with no header and no checksum, and with zeros before the start.
    let has_header = matches!(*data, [method, flags, ..] if method & 0x0f == 8 && u16::from_be_bytes([method, flags]) % 31 == 0);
    let mut lenient = Decompress::new(false);
    *out = Out { kept: out.kept.as_ref().map(|_| Vec::new()), size: 0, room: out.room };
    let body = if has_header { &data[2..] } else { data };
    lenient.set_dictionary(&vec![0; PIECE]).is_ok() && inflate(lenient, body, out) && !has_header
}

fn inflate(mut state: Decompress, mut data: &[u8], out: &mut Out) -> bool {
    let mut piece = vec![0; PIECE];
    loop {
        let (read, written) = (state.total_in(), state.total_out());
        let status = state.decompress(data, &mut piece, FlushDecompress::None);
        let count = |bytes: u64| usize::try_from(bytes).unwrap_or(0);
        let (read, written) = (count(state.total_in() - read), count(state.total_out() - written));
        data = &data[read..];
        let goes_on = out.push(&piece[..written]) && read + written > 0;
        match status {
            Ok(Status::Ok | Status::BufError) if goes_on => {}
            status => return status.is_ok(),
        }
    }
}

fn lzw(mut data: &[u8], out: &mut Out) {
    let (mut decoder, mut piece) =
        (Decoder::with_tiff_size_switch(BitOrder::Msb, 8), vec![0; PIECE]);
    loop {
        let step = decoder.decode_bytes(data, &mut piece);
        data = &data[step.consumed_in..];
        if !out.push(&piece[..step.consumed_out]) || !matches!(step.status, Ok(LzwStatus::Ok)) {
            return;
        }
    }
}

fn run_length(mut data: &[u8], out: &mut Out) {
    loop {
        data = match data {
            [count @ 129..=255, byte, rest @ ..]
                if out.push(&[*byte; 128][..257 - usize::from(*count)]) =>
            {
                rest
            }
            [count @ 0..=127, rest @ ..] => {
                let (literal, rest) = rest.split_at(rest.len().min(usize::from(*count) + 1));
                out.push(literal);
                rest
            }
            _ => return,
        };
    }
}

fn ascii85(data: &[u8], out: &mut Out) {
    let value = |group: &[u8]| {
        let digits = group.iter().chain(&[b'u'; 5]).take(5);
        digits
            .fold(0_u32, |sum, digit| sum.wrapping_mul(85).wrapping_add(u32::from(digit - b'!')))
            .to_be_bytes()
    };
    let mut group = Vec::new();
    for byte in data.iter().take_while(|byte| **byte != b'~') {
        match byte {
            b'z' => _ = out.push(&[0; 4]),
            b'!'..=b'u' => group.push(*byte),
            _ => {}
        }
        if group.len() == 5 {
            out.push(&value(&group));
            group.clear();
        }
    }
    out.push(&value(&group)[..group.len().saturating_sub(1)]);
}

fn hex(data: &[u8], out: &mut Out) {
    let digits = data
        .iter()
        .take_while(|byte| **byte != b'>')
        .filter_map(|byte| char::from(*byte).to_digit(16));
    let mut digits = digits.filter_map(|digit| u8::try_from(digit).ok());
    while let Some(high) = digits.next() {
        out.push(&[high * 16 + digits.next().unwrap_or(0)]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(data: &[u8], filters: &[Filter]) -> usize {
        unpack(data, filters, 1000).size
    }

    #[test]
    fn each_filter_feeds_the_next() {
        // Two runs of 128 zeros, and the end mark.
        assert_eq!(size(b"81 00 81 00 80>", &[Filter::Hex, Filter::RunLength]), 256);
        assert_eq!(size(b"JH16$J,~>", &[Filter::Ascii85, Filter::RunLength]), 256);
        let packed = weezl::encode::Encoder::with_tiff_size_switch(BitOrder::Msb, 8)
            .encode(&[7; 900])
            .unwrap();
        assert_eq!(size(&packed, &[Filter::Lzw]), 900);
    }

    #[test]
    fn unpacking_stops_when_the_room_is_used_up() {
        assert_eq!(size(&[0x81, 0].repeat(10_000), &[Filter::RunLength]), 1024);
    }
}
