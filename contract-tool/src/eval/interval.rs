//! Intervals of 95%. The texts are the sample, since the values of one text fail together.

use serde::Serialize;

const Z: f64 = 1.96;

#[derive(Clone, Copy, Serialize)]
pub(super) struct Estimate {
    pub(super) value: f64,
    pub(super) low: f64,
    pub(super) high: f64,
}

#[expect(clippy::cast_precision_loss, reason = "counts are far below 2^52")]
pub(super) fn float(count: usize) -> f64 {
    count as f64
}

/// A share, from each text's hits and its count of values. It is Wilson's interval, for as many
/// independent values as would vary as much as these texts do. `None` if there are no values.
pub(super) fn share(texts: impl Iterator<Item = (usize, usize)>) -> Option<Estimate> {
    let texts: Vec<_> =
        texts.filter(|(_, all)| *all > 0).map(|(hits, all)| (float(hits), float(all))).collect();
    let (hits, all) = texts.iter().fold((0.0, 0.0), |sum, text| (sum.0 + text.0, sum.1 + text.1));
    let value = (!texts.is_empty()).then(|| hits / all)?;
    let squares: f64 = texts.iter().map(|(hits, all)| (hits - value * all).powi(2)).sum();
    let (spread, fewest) = (value * (1.0 - value), float(texts.len()));
    let size =
        if squares > 0.0 { (spread * all * all / squares).clamp(fewest, all) } else { fewest };
    let middle = (value + Z * Z / (2.0 * size)) / (1.0 + Z * Z / size);
    let reach = Z * (spread / size + (Z / (2.0 * size)).powi(2)).sqrt() / (1.0 + Z * Z / size);
    Some(Estimate {
        value,
        low: (middle - reach).clamp(0.0, value),
        high: (middle + reach).clamp(value, 1.0),
    })
}

/// Student's interval for the mean. `None` for fewer than two texts.
pub(super) fn mean(texts: &[f64]) -> Option<Estimate> {
    const FIRST_QUANTILES: [f64; 4] = [12.706, 4.303, 3.182, 2.776];
    let quantile = FIRST_QUANTILES.get(texts.len().checked_sub(2)?);
    let (count, freedom) = (float(texts.len()), float(texts.len() - 1));
    // The series is within 0.01 from five degrees of freedom on.
    let quantile = quantile
        .copied()
        .unwrap_or(Z + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3));
    let value = texts.iter().sum::<f64>() / count;
    let variance = texts.iter().map(|text| (text - value).powi(2)).sum::<f64>() / freedom;
    let reach = quantile * (variance / count).sqrt();
    Some(Estimate { value, low: value - reach, high: value + reach })
}
