package io.penstock.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Json;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Run;
import io.penstock.files.ledger.RunFolder;
import io.penstock.files.store.Store;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;

/**
 * Where a run's files wait until all are written. No piece's name is used twice. A slice's pieces
 * count through the list that names them, which appears whole.
 */
record Staging(FileTarget target, RunFolder run) {
  private static final String READING = "reading the run's files";

  /** A file that is ready, and its place. */
  record Move(String from, String to) {}

  /**
   * All that a run publishes. Unless it {@code replaces} other files, any later run can finish
   * that.
   */
  record Delivery(List<Move> moves, boolean replaces) {}

  static Staging of(FileTarget target, String run) {
    return new Staging(target, target.ledger().folder(run));
  }

  String newPath() {
    return Store.join(run.staging(), "_" + UUID.randomUUID());
  }

  /** Writes a slice's list, which the caller publishes once the ledger has checked its attempt. */
  Store.Upload beginList(Store store, Slice slice, List<Piece> pieces) throws IOException {
    return sealed(
        store, listOf(slice), Json.object("pieces", pieces.stream().map(Piece::stored).toList()));
  }

  /** Those of a slice that is done. Version 0.1.0 wrote one file for it, and no list. */
  List<Piece> pieces(Run of, Slice slice) {
    if (of.plan().format() == 1 && !target.exists(listOf(slice))) {
      return List.of(new Piece(format1Path(of, slice), "", 0, 0, true));
    }
    return get(listOf(slice), list -> Json.list(list, "pieces", Piece::read));
  }

  /** Says so if what a slice has written is gone. */
  Optional<String> firstMissing(Run of) {
    List<Slice> done = of.slices().stream().filter(Slice::isDone).toList();
    return target
        .firstMissing(
            of.plan().format() == 1 ? List.of() : done.stream().map(this::listOf).toList())
        .or(
            () ->
                target.firstMissing(
                    done.stream()
                        .flatMap(slice -> pieces(of, slice).stream())
                        .map(Piece::path)
                        .toList()));
  }

  /**
   * The upload begins before the fence, so an attempt that takes over after that still discards it.
   */
  void put(Delivery delivery, Runnable fence) {
    target
        .stores()
        .run(
            "listing the run's files",
            store -> {
              try (Store.Upload upload =
                  sealed(
                      store,
                      deliveryPath(),
                      Json.object(
                          "replaces",
                          delivery.replaces,
                          "moves",
                          delivery.moves.stream()
                              .map(move -> List.of(move.from, move.to))
                              .toList()))) {
                fence.run();
                upload.publish();
              }
            });
  }

  Optional<Delivery> delivery() {
    return !target.exists(deliveryPath())
        ? Optional.empty()
        : Optional.of(
            get(
                deliveryPath(),
                stored ->
                    new Delivery(
                        Json.list(
                            stored,
                            "moves",
                            move -> new Move(move.required(0).asText(), move.required(1).asText())),
                        stored.required("replaces").asBoolean())));
  }

  /** A file that is gone has been moved, by an earlier attempt or by a later run. */
  void moveIn(Delivery delivery) {
    for (Move move : delivery.moves) {
      target
          .stores()
          .run(
              "publishing " + move.to,
              store -> {
                if (store.stat(move.from).isPresent()) {
                  store.move(move.from, move.to);
                }
              });
    }
  }

  void clear() {
    target.discardUploads(run.id());
    target.delete(target.filesIn(List.of(run.staging())));
  }

  private String format1Path(Run of, Slice slice) {
    String folder = target.folderOf(of, slice);
    return target.overwrites()
        ? Store.join(run.staging(), "_" + slice.number())
        : slice
            .loads()
            .map(loaded -> target.file(loaded, folder, 0))
            .orElseGet(() -> target.file(of, folder, slice.number()));
  }

  private Store.Upload sealed(Store store, String path, Object content) throws IOException {
    Store.Upload upload = store.upload(path, run.scratch());
    try {
      upload.stream().write(Json.write(content).getBytes(UTF_8));
      upload.seal();
      return upload;
    } catch (IOException e) {
      IOUtils.closeQuietly(upload);
      throw e;
    }
  }

  private <T> T get(String path, Function<JsonNode, T> mapper) {
    return Json.read(
        new String(target.stores().with(READING, store -> store.get(path)), UTF_8), mapper);
  }

  private String listOf(Slice slice) {
    return Store.join(run.staging(), "_" + slice.number() + ".json");
  }

  private String deliveryPath() {
    return Store.join(run.staging(), "_delivery.json");
  }
}
