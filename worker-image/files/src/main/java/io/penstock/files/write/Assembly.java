package io.penstock.files.write;

import io.penstock.engine.Failure;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Run;
import io.penstock.files.format.Format;
import io.penstock.files.store.Store;
import io.penstock.files.store.StoredFile;
import io.penstock.files.store.Stores;
import io.penstock.files.volume.VolumeStore;
import io.penstock.job.Compression;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Makes a run's files of its slices' pieces, where no reader sees them. */
record Assembly(FileTarget target, Run run, Staging staging) {
  Staging.Delivery assemble() {
    List<Staging.Move> moves = new ArrayList<>();
    List<Runnable> joins = new ArrayList<>();
    Map<String, List<Piece>> byFolder = new TreeMap<>();
    for (Slice slice : run.slices().stream().filter(each -> each.loads().isEmpty()).toList()) {
      for (Piece piece : staging.pieces(run, slice)) {
        String folder = Store.join(target.folderOf(run, slice), piece.partition());
        if (run.plan().format() > 1) {
          byFolder.computeIfAbsent(folder, same -> new ArrayList<>()).add(piece);
        } else if (!piece.path().equals(target.file(run, folder, slice.number()))) {
          moves.add(new Staging.Move(piece.path(), target.file(run, folder, slice.number())));
        }
      }
    }
    if (byFolder.size() > (long) PartitionedRows.MOST_PARTITIONS * run.plan().tables().size()) {
      throw PartitionedRows.tooMany(PartitionedRows.MOST_PARTITIONS);
    }
    // Another program reads a named file.
    boolean anyReader =
        target.layout().fileName() != null
            && target.format().kind() != Format.Kind.TYPED
            && target.files().compression() != Compression.NONE;
    byFolder.forEach(
        (folder, pieces) -> {
          List<List<Piece>> files = Piece.dealt(needed(pieces), target.layout().fileBytes());
          for (int number = 0; number < files.size(); number++) {
            List<Piece> parts = files.get(number);
            boolean asItIs = parts.size() == 1 && !anyReader;
            String path = asItIs ? parts.get(0).path() : staging.newPath();
            moves.add(new Staging.Move(path, target.file(run, folder, number)));
            if (!asItIs) {
              joins.add(
                  () ->
                      target
                          .stores()
                          .run(
                              "joining the files for \"" + folder + "\"",
                              store -> join(store, parts, path, anyReader)));
            }
          }
        });
    sideBySide(joins);
    return new Staging.Delivery(moves, target.overwrites());
  }

  /**
   * One with no rows shows the columns of an empty export, which a run that only adds to others
   * need not do.
   */
  private List<Piece> needed(List<Piece> pieces) {
    List<Piece> withRows = pieces.stream().filter(Piece::hasRows).toList();
    return withRows.isEmpty()
            && (target.context().stateId() == null || target.layout().fileName() != null)
        ? pieces.subList(0, 1)
        : withRows;
  }

  /** Where a store cannot be read during an upload, the pieces come from a temporary folder. */
  private void join(Store store, List<Piece> pieces, String path, boolean anyReader)
      throws IOException {
    if (store.readsWhileUploading()) {
      upload(store, path, partsIn(target.stores(), pieces), anyReader);
      return;
    }
    Path folder = Files.createTempDirectory("penstock");
    try (Stores local = new Stores(target.stores().datastore(), 0, () -> new VolumeStore(folder))) {
      for (Format.Part part : partsIn(target.stores(), pieces)) {
        try (StoredFile file = part.file()) {
          FileUtils.copyToFile(file, folder.resolve(file.path()).toFile());
        }
      }
      upload(store, path, partsIn(local, pieces), anyReader);
    } finally {
      FileUtils.deleteQuietly(folder.toFile());
    }
  }

  private static List<Format.Part> partsIn(Stores stores, List<Piece> pieces) {
    return pieces.stream()
        .map(
            piece ->
                stores
                    .with("looking at " + piece.path(), store -> store.stat(piece.path()))
                    .filter(stat -> stat.size() == piece.bytes())
                    .map(
                        stat ->
                            new Format.Part(
                                new StoredFile(stores, piece.path(), stat.size(), stat.version()),
                                piece.headBytes()))
                    .orElseThrow(
                        () ->
                            Failure.destinationChanged(
                                "this run has written "
                                    + piece.path()
                                    + ", which is now gone or changed")))
        .toList();
  }

  private void upload(Store store, String path, List<Format.Part> parts, boolean anyReader)
      throws IOException {
    try (Store.Upload upload = store.upload(path, staging.run().scratch())) {
      target.format().join(parts, upload.stream(), anyReader);
      upload.seal();
      upload.publish();
    }
  }

  /** A grant has shrunk to one connection for each slice. */
  private void sideBySide(List<Runnable> work) {
    ExecutorService threads =
        Executors.newFixedThreadPool(
            Math.max(1, Math.min(target.context().threads().own(), run.plan().slices())));
    try {
      CompletableFuture.allOf(
              work.stream()
                  .map(each -> CompletableFuture.runAsync(each, threads))
                  .toArray(CompletableFuture[]::new))
          .join();
    } catch (CompletionException e) {
      throw ExceptionUtils.asRuntimeException(e.getCause());
    } finally {
      threads.shutdown();
    }
  }
}
