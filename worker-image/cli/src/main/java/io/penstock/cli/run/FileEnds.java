package io.penstock.cli.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.DestinationSpec;
import io.penstock.api.FilesSpec;
import io.penstock.api.resolve.ResolvedFiles;
import io.penstock.api.resolve.ResolvedJob;
import io.penstock.api.resolve.ResolvedTarget;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Source;
import io.penstock.engine.throttle.Threads;
import io.penstock.files.csv.CsvFormat;
import io.penstock.files.destination.FileDestination;
import io.penstock.files.destination.FileTarget;
import io.penstock.files.format.Compression;
import io.penstock.files.format.Format;
import io.penstock.files.ftp.FtpServer;
import io.penstock.files.ftp.FtpStore;
import io.penstock.files.hdfs.WebHdfsStore;
import io.penstock.files.json.JsonLinesFormat;
import io.penstock.files.parquet.ParquetFormat;
import io.penstock.files.s3.S3Bucket;
import io.penstock.files.s3.S3Store;
import io.penstock.files.sftp.SftpServer;
import io.penstock.files.sftp.SftpStore;
import io.penstock.files.source.FileSelection;
import io.penstock.files.source.FileSource;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import io.penstock.files.volume.VolumeStore;
import io.penstock.job.Location;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a job's file connectors. A job between databases never loads this class, nor the libraries
 * behind it.
 */
record FileEnds(ResolvedJob job, Logins logins, @Nullable Path claims) {
  Source source(Threads threads) {
    ResolvedFiles files = requireNonNull(job.source().files());
    FileSelection.Repeats loadedBefore =
        job.destination().mode() == DestinationSpec.Mode.Insert
            ? FileSelection.Repeats.SKIP
            : FileSelection.Repeats.SKIP_UNCHANGED;
    return new FileSource(
        stores(job.source().locations().get(0)),
        new FileSelection(
            files.path(),
            file -> format(files.of(file), threads),
            Wiring.targetName(job),
            job.source().columns().stream()
                .map(
                    column ->
                        new FileSelection.Choice(
                            requireNonNull(column.name()), column.from(), column.value()))
                .toList(),
            files.stateKey() == null ? FileSelection.Repeats.READ : loadedBefore,
            Duration.ofSeconds(files.minAgeSeconds()),
            options(files)));
  }

  private Set<FileSelection.Option> options(ResolvedFiles files) {
    ResolvedTarget to = job.destination();
    return Wiring.chosen(
        Map.of(
            FileSelection.Option.ALLOW_NEW_COLUMNS, to.ignoreNewColumns(),
            FileSelection.Option.BY_POSITION, !to.columnOrder().isEmpty(),
            FileSelection.Option.IN_ORDER,
                to.mode() != DestinationSpec.Mode.Insert
                    && to.mode() != DestinationSpec.Mode.Overwrite,
            FileSelection.Option.KEEP_JSON_TYPES,
                to.files() != null && to.files().format() == FilesSpec.Format.JSONLines,
            FileSelection.Option.AWAIT_UPLOADS,
                files.stateKey() != null && files.takesChangingFiles() == null));
  }

  Destination destination(@Nullable String stateId, Threads threads, Duration patience) {
    ResolvedTarget to = job.destination();
    ResolvedFiles files = requireNonNull(to.files());
    return new FileDestination(
        stores(to.location()),
        new FileTarget(
            files.path(),
            files.prefix(),
            to.columnOrder(),
            format(files, threads),
            to.mode() == DestinationSpec.Mode.Overwrite,
            to.allowEmpty(),
            job.source().tables() != null,
            stateId),
        threads,
        patience);
  }

  private static Format format(ResolvedFiles files, Threads threads) {
    if (files.format() == FilesSpec.Format.Parquet) {
      return new ParquetFormat(
          requireNonNullElse(files.compression(), ResolvedFiles.Compression.NONE).name(),
          threads.own());
    }
    Compression compression =
        files.compression() == null ? null : Compression.valueOf(files.compression().name());
    ResolvedFiles.Csv csv = files.csv();
    return files.format() == FilesSpec.Format.JSONLines
        ? new JsonLinesFormat(compression)
        : new CsvFormat(
            csv.delimiter(),
            csv.quote().isEmpty() ? null : csv.quote().charAt(0),
            csv.header(),
            csv.nullValue(),
            Charset.forName(csv.encoding()),
            csv.skipLines(),
            csv.trim(),
            compression);
  }

  private Stores stores(Location location) {
    return new Stores(
        location.common().datastore(), location.common().connectRetries(), opener(location));
  }

  private IOSupplier<Store> opener(Location location) {
    if (location instanceof Location.Volume volume) {
      return () ->
          new VolumeStore(
              volume.localPath() == null
                  ? requireNonNull(claims).resolve(requireNonNull(volume.claimName()))
                  : Path.of(volume.localPath()));
    }
    if (location instanceof Location.S3 s3) {
      Location.Login keys = s3.keys();
      return () ->
          new S3Store(
              new S3Bucket(
                  s3.url(),
                  s3.region(),
                  s3.bucket(),
                  s3.pathStyle(),
                  s3.root(),
                  keys == null ? null : logins.word(keys.username()),
                  keys == null ? "" : logins.word(keys.password()),
                  logins.text(s3.ca())));
    }
    if (location instanceof Location.Ftp ftp) {
      return () ->
          new FtpStore(
              new FtpServer(
                  ftp.address().host(),
                  ftp.address().port(),
                  ftp.root(),
                  logins.word(ftp.login().username()),
                  logins.word(ftp.login().password()),
                  ftp.tls().mode(),
                  logins.text(ftp.tls().ca())),
              ftp.common().timeZone());
    }
    if (location instanceof Location.Sftp sftp) {
      return () ->
          new SftpStore(
              new SftpServer(
                  sftp.address().host(),
                  sftp.address().port(),
                  sftp.root(),
                  logins.word(sftp.username()),
                  sftp.secret() == null ? null : logins.word(sftp.secret()),
                  logins.text(sftp.privateKey()),
                  sftp.knownHosts()));
    }
    Location.Hdfs hdfs = (Location.Hdfs) location;
    return () ->
        new WebHdfsStore(
            (hdfs.https() ? "https://" : "http://") + hdfs.address(),
            hdfs.root(),
            hdfs.user(),
            logins.text(hdfs.ca()));
  }
}
