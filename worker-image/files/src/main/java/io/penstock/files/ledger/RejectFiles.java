package io.penstock.files.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.engine.Json;
import io.penstock.engine.ledger.format.StoredReject;
import io.penstock.engine.rejects.Reject;
import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.rejects.SavedReject;
import io.penstock.engine.spi.RejectStore;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;

/** A run's dirty rows: a file for each slice that has any, with one JSON object a line. */
record RejectFiles(Stores stores, RunFolder folder) implements RejectStore {
  @Override
  public List<Integer> slices() {
    return stores
        .with(FolderLedger.READING, store -> store.fileNames(folder.path("_rejects")))
        .stream()
        .map(name -> Integer.valueOf(name.substring(1, name.indexOf('.'))))
        .distinct()
        .sorted()
        .toList();
  }

  @Override
  public void save(int slice, RejectSpool rejects, SavedReject.State state) {
    stores.run(
        FolderLedger.WRITING,
        store -> {
          try (Store.Upload upload = store.upload(path(slice, state), folder.scratch())) {
            try (Writer lines =
                new BufferedWriter(new OutputStreamWriter(upload.stream(), UTF_8))) {
              for (Reject reject : rejects.all()) {
                lines.write(StoredReject.of(reject, rejects.columns()).line(null));
              }
            }
            upload.seal();
            upload.publish();
          }
        });
  }

  @Override
  public void forEach(int slice, List<String> columns, Consumer<SavedReject> action) {
    stores.run(
        "reading rejects",
        store -> {
          SavedReject.State state =
              store.stat(path(slice, SavedReject.State.Rejected)).isPresent()
                  ? SavedReject.State.Rejected
                  : SavedReject.State.RolledBack;
          try (BufferedReader lines =
              new BufferedReader(new InputStreamReader(store.read(path(slice, state), 0), UTF_8))) {
            long number = 0;
            for (String text = lines.readLine(); text != null; text = lines.readLine()) {
              action.accept(
                  new SavedReject(
                      new SavedReject.Id(slice, ++number),
                      state,
                      Json.read(text, line -> StoredReject.read(line, columns))));
            }
          }
        });
  }

  @Override
  public void delete(int slice) {
    stores.run(
        FolderLedger.WRITING,
        store -> {
          store.delete(path(slice, SavedReject.State.Rejected));
          store.delete(path(slice, SavedReject.State.RolledBack));
        });
  }

  private String path(int slice, SavedReject.State state) {
    return folder.path("_rejects/_" + slice + "." + state + ".json");
  }
}
