package io.penstock.hbase;

import io.penstock.engine.Failure;
import io.penstock.job.Location;
import io.penstock.job.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.RowTooBigException;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** A Datastore's client, which connects when it is first needed. */
final class Cluster implements AutoCloseable {
  /** Under simple authentication a client says who it is, so no job may choose that. */
  private static final String USER = "penstock";

  /** For one call with all its retries. It outlasts the move of a failed server's regions. */
  private static final int CALL_MILLIS = 120_000;

  private final Location.Database location;
  private @Nullable Connection connection;
  private boolean closed;

  Cluster(Location.Database location) {
    this.location = location;
  }

  String datastore() {
    return location.common().datastore();
  }

  String namespace() {
    return StringUtils.substringAfter(location.database(), ':');
  }

  String id() {
    return with("connecting", Connection::getClusterId);
  }

  /** The same for every Datastore that reaches a table. */
  String addressOf(TableName table) {
    return id() + "/" + table;
  }

  List<String> namespaces() {
    return admin("listing namespaces", admin -> List.of(admin.listNamespaces()));
  }

  List<String> tables(String namespace) {
    return admin(
        "listing tables",
        admin ->
            Stream.of(admin.listTableNames())
                .filter(table -> table.getNamespaceAsString().equals(namespace))
                .map(TableName::getQualifierAsString)
                .toList());
  }

  TableDescriptor descriptor(TableName name) {
    return table(name, "describing", Table::getDescriptor);
  }

  /** The keys at which its second and later regions begin. */
  List<byte[]> splits(TableName name) {
    return with(
        "listing the regions of " + name,
        own -> {
          try (RegionLocator regions = own.getRegionLocator(name)) {
            return Stream.of(regions.getStartKeys())
                .filter(key -> key.length > 0)
                .distinct()
                .sorted(Bytes.BYTES_COMPARATOR)
                .toList();
          }
        });
  }

  /** Creates a table and its namespace, unless someone else has. */
  void create(Layout layout, TableName name) {
    admin(
        "creating " + name,
        admin -> {
          try {
            if (!namespaces().contains(name.getNamespaceAsString())) {
              admin.createNamespace(
                  NamespaceDescriptor.create(name.getNamespaceAsString()).build());
            }
          } catch (NamespaceExistException e) {
            /* That serves as well. */
          }
          try {
            admin.createTable(layout.descriptor(name), layout.splits().toArray(byte[][]::new));
          } catch (TableExistsException e) {
            /* So does that. */
          }
          return true;
        });
  }

  <T> T admin(String doing, FailableFunction<Admin, T, IOException> work) {
    return with(
        doing,
        own -> {
          try (Admin admin = own.getAdmin()) {
            return work.apply(admin);
          }
        });
  }

  <T> T table(TableName name, String doing, FailableFunction<Table, T, IOException> work) {
    return with(
        doing + " " + name,
        own -> {
          try (Table table = own.getTable(name)) {
            return work.apply(table);
          }
        });
  }

  /** It names only the kind of an error, since the client's messages quote row keys. */
  Failure failure(String doing, Throwable error) {
    Throwable cause =
        ExceptionUtils.getThrowableList(error).stream()
            .map(
                each ->
                    each instanceof RetriesExhaustedWithDetailsException all
                        ? all.getCause(0)
                        : each)
            .filter(DoNotRetryIOException.class::isInstance)
            .findFirst()
            .orElse(ExceptionUtils.getRootCause(error));
    String what = doing + " on " + this + " failed with " + cause.getClass().getSimpleName();
    if (cause instanceof AccessDeniedException) {
      return Failure.permanent(Reason.PermissionDenied, what + "; grant that to the user " + USER);
    }
    if (cause instanceof TableNotFoundException || cause instanceof TableNotEnabledException) {
      return Failure.mismatch(what + "; create or enable the table");
    }
    if (cause instanceof RowTooBigException) {
      return Failure.permanent(Reason.RowTooLarge, what + "; name fewer cells in spec.columns");
    }
    return new Failure(
        cause instanceof DoNotRetryIOException ? Reason.StoreFailed : Reason.ConnectionFailed,
        Failure.Kind.TRANSIENT,
        what
            + (cause instanceof DoNotRetryIOException
                ? "; the server's log has the cause"
                : "; check the quorum and the znode, and that the worker reaches the master and"
                    + " every region server by its own host name"));
  }

  /** Breaks off the calls in progress. The next one connects anew. */
  synchronized void disconnect() {
    IOUtils.closeQuietly(connection);
    connection = null;
  }

  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
  }

  @Override
  public String toString() {
    return "Datastore \"" + datastore() + "\" (" + location.url() + ")";
  }

  private <T> T with(String doing, FailableFunction<Connection, T, IOException> work) {
    try {
      return work.apply(connection());
    } catch (IOException | UncheckedIOException e) {
      throw failure(doing, e);
    }
  }

  private synchronized Connection connection() throws IOException {
    if (closed) {
      throw Failure.stopped();
    }
    if (connection == null) {
      Configuration settings = HBaseConfiguration.create();
      settings.set(HConstants.ZOOKEEPER_QUORUM, location.url());
      settings.set(
          HConstants.ZOOKEEPER_ZNODE_PARENT, StringUtils.substringBefore(location.database(), ':'));
      settings.setInt("zookeeper.recovery.retry", location.common().connectRetries());
      settings.setInt(HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, CALL_MILLIS);
      settings.setInt(HConstants.HBASE_CLIENT_META_OPERATION_TIMEOUT, CALL_MILLIS);
      Connection fresh =
          ConnectionFactory.createConnection(
              settings, User.create(UserGroupInformation.createRemoteUser(USER)));
      // Without a cluster to talk to, the client goes on, and each call then tries for minutes.
      if (fresh.getClusterId() == null
          || fresh.getClusterId().equals(HConstants.CLUSTER_ID_DEFAULT)) {
        fresh.close();
        throw new ConnectException();
      }
      connection = fresh;
    }
    return connection;
  }
}
