package io.penstock.testing.harness;

import static java.util.stream.Collectors.joining;

import io.penstock.testing.stores.ScratchFolder;
import java.util.List;

/** CSV files in a store. */
public final class FolderEnd implements End {
  private static final int FILES = 4;

  private final ScratchFolder folder;
  private int places;

  public FolderEnd(ScratchFolder folder) {
    this.folder = folder;
  }

  @Override
  public String manifest(String datastore) {
    return folder.manifest(datastore);
  }

  /** A row with no text is a record that no destination can take. */
  @Override
  public String[] asSource(List<String> rows) {
    for (int file = 0; file < FILES; file++) {
      folder.put(
          "in/" + file + ".csv",
          rows.subList(file * rows.size() / FILES, (file + 1) * rows.size() / FILES).stream()
              .map(row -> row.replace('|', ',') + "\n")
              .collect(joining("", "id,v\n", "")));
    }
    return new String[] {"source.table: null", "source.files.path: in", "source.files.minAge: 0s"};
  }

  @Override
  public String[] asDestination() {
    return new String[] {"destination.table: null", "destination.files.path: out" + ++places};
  }

  @Override
  public List<String> rows() {
    String place = "out" + places;
    return folder.dataFiles(place).isEmpty()
        ? List.of()
        : folder.query(place, "SELECT id, v FROM files");
  }

  @Override
  public boolean hidesUnfinishedRuns() {
    return true;
  }
}
