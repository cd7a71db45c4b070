//! A collection in S3-compatible storage. A rollout is one tar file, with its record first.

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt};
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::path::Path as Name;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt, RetryConfig};
use tempfile::TempDir;

use super::format::{self, Key, Record};
use super::{Index, RECORD, ROLLOUTS, SELECTION};
use crate::collect::disk::unwritable;
use crate::domain::{Error, Result};

const READS_AT_ONCE: usize = 32;
const TAR_HEADER_BYTES: usize = 512;
/// Enough for nearly every record, so that one request reads it.
const FIRST_BYTES: u64 = 16 << 10;
/// Without one of these the client would ask a cloud's metadata address, which nobody told it to.
const CREDENTIALS: [&str; 6] = [
    "AWS_ACCESS_KEY_ID",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_METADATA_ENDPOINT",
    "AWS_SKIP_SIGNATURE",
];

pub struct Bucket {
    client: AmazonS3,
    bucket: String,
    prefix: String,
}

impl Bucket {
    /// `place` is `BUCKET/PREFIX`. The `AWS_` variables say where the storage is, and who asks.
    pub fn new(place: &str) -> Result<Self> {
        let (bucket, prefix) = place.split_once('/').unwrap_or((place, ""));
        let unusable = |why: &dyn Display| {
            let mend = "Write s3://BUCKET/PREFIX, and set AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, for other storage than Amazon's, AWS_ENDPOINT";
            Error::new(format!("Cannot use s3://{place}: {why}"), mend)
        };
        let is_a_name = |mark: char| mark.is_ascii_alphanumeric() || "-._".contains(mark);
        if bucket.is_empty() || !bucket.chars().all(is_a_name) {
            return Err(unusable(&"that is no bucket's name"));
        } else if CREDENTIALS.iter().all(|name| std::env::var_os(name).is_none()) {
            return Err(unusable(&"there are no credentials"));
        }
        let mut builder = AmazonS3Builder::from_env().with_bucket_name(bucket);
        let endpoints = ["AWS_ENDPOINT", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"];
        for endpoint in endpoints.into_iter().filter_map(|name| std::env::var(name).ok()) {
            match url::Url::parse(&endpoint).as_ref().map(url::Url::scheme) {
                Ok("http") => builder = builder.with_allow_http(true),
                Ok("https") => {}
                _ => return Err(unusable(&"the endpoint starts with neither https:// nor http://")),
            }
        }
        crate::http::install_tls_provider();
        let retry = RetryConfig { retry_timeout: Duration::from_secs(60), ..RetryConfig::default() };
        let client = builder.with_retry(retry).build().map_err(|why| unusable(&why))?;
        Ok(Self { client, bucket: bucket.to_owned(), prefix: prefix.trim_matches('/').to_owned() })
    }

    pub async fn index(&self) -> Result<Index> {
        let listed = self.client.list(Some(&self.name(ROLLOUTS)?)).map_err(|why| self.failed(why));
        let read = async |object: Result<ObjectMeta>| {
            let object = object?;
            let (name, place) = (&object.location, format!("s3://{}/{}", self.bucket, object.location));
            Ok::<_, Error>(match name.as_ref() {
                path if path.ends_with(".tar") => (Some(self.record_in(&object, &place).await?), None),
                path if path.ends_with(SELECTION) => {
                    (None, Some(format::parse(&self.get(name).await?, &place)?))
                }
                _ => (None, None),
            })
        };
        let (mut index, mut objects) = (Index::default(), listed.map(read).buffer_unordered(READS_AT_ONCE));
        while let Some((record, selection)) = objects.try_next().await? {
            record.into_iter().for_each(|record| index.add(record));
            selection.into_iter().for_each(|selection| index.add_selection(selection));
        }
        Ok(index)
    }

    async fn record_in(&self, object: &ObjectMeta, place: &str) -> Result<Record> {
        let first = async |bytes: u64| {
            self.client
                .get_range(&object.location, 0..bytes.min(object.size))
                .await
                .map_err(|why| self.failed(why))
        };
        let mut bytes = first(FIRST_BYTES).await?;
        let header = bytes.get(..TAR_HEADER_BYTES).map(tar::Header::from_byte_slice);
        let size = header.and_then(|header| header.entry_size().ok()).unwrap_or(0) as usize;
        let end = TAR_HEADER_BYTES.saturating_add(size);
        if end > bytes.len() {
            bytes = first(end as u64).await?;
        }
        format::parse(bytes.get(TAR_HEADER_BYTES..end).unwrap_or_default(), &place)
    }

    pub async fn commit(&self, key: &Key, run_dir: &Path) -> Result<()> {
        let packed = || {
            let mut archive = tar::Builder::new(Vec::new());
            archive.append_path_with_name(run_dir.join(RECORD), RECORD)?;
            std::fs::remove_file(run_dir.join(RECORD))?;
            archive.append_dir_all(".", run_dir)?;
            archive.into_inner()
        };
        self.put(&archive_of(key), packed().map_err(|why| unwritable(run_dir, why))?).await
    }

    pub async fn fetch(&self, key: &Key) -> Result<TempDir> {
        let bytes = self.get(&self.name(&archive_of(key))?).await?;
        let unpacked =
            tempfile::tempdir().and_then(|copy| tar::Archive::new(&bytes[..]).unpack(&copy).map(|()| copy));
        unpacked
            .map_err(|why| Error::new(format!("Cannot unpack {key}: {why}"), "Check that TMPDIR has room"))
    }

    pub async fn put(&self, name: &str, bytes: Vec<u8>) -> Result<()> {
        self.client.put(&self.name(name)?, bytes.into()).await.map(drop).map_err(|why| self.failed(why))
    }

    async fn get(&self, name: &Name) -> Result<bytes::Bytes> {
        async { self.client.get(name).await?.bytes().await }.await.map_err(|why| self.failed(why))
    }

    fn name(&self, within: &str) -> Result<Name> {
        Name::parse(format!("{}/{within}", self.prefix)).map_err(|why| self.failed(why))
    }

    fn failed(&self, why: impl Display) -> Error {
        let problem = format!("s3://{}/{} failed: {why}", self.bucket, self.prefix);
        Error::new(
            problem,
            "Check that the bucket exists and the AWS_ variables are right, and run the command again",
        )
    }
}

fn archive_of(key: &Key) -> String {
    format!("{ROLLOUTS}/{key}.tar")
}
