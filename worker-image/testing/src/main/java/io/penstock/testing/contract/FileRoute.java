package io.penstock.testing.contract;

import static java.util.Objects.requireNonNull;

import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;

/** Tests with a scratch folder between two databases. Its Datastore is called files. */
public abstract class FileRoute extends RouteContract {
  private @Nullable ScratchFolder folder;

  protected FileRoute(CommandRunner command, ServerAddress server) {
    super(command, server, server);
  }

  protected abstract ScratchFolder newFolder() throws IOException;

  @BeforeEach
  void makeFolder() throws IOException {
    folder = newFolder();
    useStore(folder.manifest("files"));
  }

  protected ScratchFolder folder() {
    return requireNonNull(folder);
  }

  protected void useStore(String manifest) {
    route.useDatastores(source.manifest("from") + destination.manifest("to") + manifest);
  }

  /** The settings of a job from table a into the folder out. */
  protected static String[] exporting(String... settings) {
    return Route.with(
        settings,
        "destination.datastore: files",
        "destination.table: null",
        "destination.files.path: out");
  }

  /** The settings of a job from some files into table b. */
  protected static String[] importing(String path, String... settings) {
    return Route.with(
        settings,
        "source.datastore: files",
        "source.table: null",
        "source.files.path: " + Route.quoted(path));
  }

  protected Result export(String... settings) {
    return route.run(exporting(settings));
  }

  protected Result load(String path, String... settings) {
    return route.run(importing(path, settings));
  }
}
