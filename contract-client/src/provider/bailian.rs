//! Bailian's hosts. A key works only in the region that issued it.

use crate::error::Error;

const INTERNATIONAL: &str = "dashscope-intl.aliyuncs.com";

/// Each region with its shared gateway, as in Alibaba's SDK. The first is the default.
const REGIONS: [(&str, &str); 6] = [
    ("cn-beijing", "dashscope.aliyuncs.com"),
    ("ap-southeast-1", INTERNATIONAL),
    ("cn-hongkong", "cn-hongkong.dashscope.aliyuncs.com"),
    ("us-east-1", INTERNATIONAL),
    ("eu-central-1", INTERNATIONAL),
    ("ap-northeast-1", INTERNATIONAL),
];

pub(crate) fn origin(region: Option<&str>, workspace: Option<&str>) -> Result<String, Error> {
    let wanted = region.map_or(REGIONS[0].0, str::trim);
    let Some((region, shared)) = REGIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted))
    else {
        let regions = REGIONS.map(|(name, _)| name).join(", ");
        return Err(Error::setup(format!("Bailian's region is one of {regions}")));
    };
    // Any other character could name another host, which would then get the key.
    let is_label = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    match workspace.map(str::trim) {
        None => Ok(format!("https://{shared}")),
        Some(workspace) if is_label(workspace) => {
            Ok(format!("https://{workspace}.{region}.maas.aliyuncs.com"))
        }
        Some(_) => Err(Error::setup("Bailian's workspace id has only letters, digits and hyphens")),
    }
}
