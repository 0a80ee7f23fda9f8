package io.penstock.files;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.Logins;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.Connector;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import io.penstock.files.csv.CsvFormat;
import io.penstock.files.format.Format;
import io.penstock.files.ftp.FtpServer;
import io.penstock.files.ftp.FtpStore;
import io.penstock.files.hdfs.WebHdfsStore;
import io.penstock.files.json.JsonLinesFormat;
import io.penstock.files.ledger.FolderLedger;
import io.penstock.files.parquet.ParquetFormat;
import io.penstock.files.read.FileSelection;
import io.penstock.files.read.FileSource;
import io.penstock.files.s3.S3Bucket;
import io.penstock.files.s3.S3Store;
import io.penstock.files.sftp.SftpServer;
import io.penstock.files.sftp.SftpStore;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import io.penstock.files.volume.VolumeStore;
import io.penstock.files.write.FileTarget;
import io.penstock.files.write.FolderDestination;
import io.penstock.job.Compression;
import io.penstock.job.FileFormat;
import io.penstock.job.Input;
import io.penstock.job.Location;
import io.penstock.job.Output;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Any store with any format. A job between databases never loads this class, nor the libraries
 * behind it.
 *
 * @param claims the folder in which a pod's PersistentVolumeClaims are mounted
 */
public record FileConnector(@Nullable Path claims) implements Connector {
  @Override
  public Source source(WorkerContext context) {
    Input.Files files = (Input.Files) context.job().source();
    return new FileSource(
        stores(files.location(), context.logins()),
        new FileSelection(
            context.job(),
            files,
            file -> format(files.formatOf(file), files.compression(), context)));
  }

  @Override
  public Destination destination(WorkerContext context) {
    Output.Files files = (Output.Files) context.job().destination();
    Stores stores = stores(files.location(), context.logins());
    return new FolderDestination(
        new FileTarget(
            stores,
            context,
            files,
            format(files.format(), files.compression(), context),
            new FolderLedger(stores, files.path(), context)));
  }

  private static Format format(
      FileFormat format, @Nullable Compression compression, WorkerContext context) {
    if (format instanceof FileFormat.Csv csv) {
      return new CsvFormat(csv, compression);
    }
    return format instanceof FileFormat.JsonLines
        ? new JsonLinesFormat(compression)
        : new ParquetFormat(
            requireNonNullElse(compression, Compression.NONE), context.threads().own());
  }

  private Stores stores(Location.Storage location, Logins logins) {
    return new Stores(
        location.common().datastore(),
        location.common().connectRetries(),
        () -> open(location, logins));
  }

  private Store open(Location.Storage location, Logins logins) throws IOException {
    if (location instanceof Location.Volume volume) {
      return new VolumeStore(
          volume.localPath() == null
              ? requireNonNull(claims).resolve(requireNonNull(volume.claimName()))
              : Path.of(volume.localPath()));
    }
    if (location instanceof Location.S3 s3) {
      return new S3Store(new S3Bucket(s3, logins));
    }
    if (location instanceof Location.Ftp ftp) {
      return new FtpStore(new FtpServer(ftp, logins));
    }
    if (location instanceof Location.Sftp sftp) {
      return new SftpStore(new SftpServer(sftp, logins));
    }
    Location.Hdfs hdfs = (Location.Hdfs) location;
    return new WebHdfsStore(
        (hdfs.https() ? "https://" : "http://") + hdfs.address(),
        hdfs.root(),
        hdfs.user(),
        logins.text(hdfs.ca()));
  }
}
