package io.penstock.files.write;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Json;
import java.util.ArrayList;
import java.util.List;

/**
 * A whole file that a slice has written. It is published as it is, or joined with others.
 *
 * @param partition its folder below the table's, or empty
 * @param headBytes as {@link io.penstock.files.format.Format.Part} has them
 */
record Piece(String path, String partition, long bytes, long headBytes, boolean hasRows) {
  /** Joining reads and writes a piece again, which is worth that only for a small one. */
  private static final long LARGE_BYTES = 32 << 20;

  /**
   * Deals a folder's pieces to files of up to some size, in their order. All go into one if they
   * fit.
   */
  static List<List<Piece>> dealt(List<Piece> pieces, long fileBytes) {
    boolean allFit = pieces.stream().mapToLong(Piece::bytes).sum() <= fileBytes;
    List<List<Piece>> files = new ArrayList<>();
    List<Piece> open = new ArrayList<>();
    long room = 0;
    for (Piece piece : pieces) {
      if (!allFit && piece.bytes >= LARGE_BYTES) {
        files.add(List.of(piece));
        continue;
      }
      if (piece.bytes > room) {
        open = new ArrayList<>();
        files.add(open);
        room = fileBytes;
      }
      open.add(piece);
      room -= piece.bytes;
    }
    return files;
  }

  static Piece read(JsonNode piece) {
    return new Piece(
        Json.text(piece, "path"),
        Json.text(piece, "partition"),
        piece.required("bytes").asLong(),
        piece.required("headBytes").asLong(),
        piece.required("hasRows").asBoolean());
  }

  Object stored() {
    return Json.object(
        "path",
        path,
        "partition",
        partition,
        "bytes",
        bytes,
        "headBytes",
        headBytes,
        "hasRows",
        hasRows);
  }
}
