package io.penstock.files.destination;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.files.format.Format;
import io.penstock.files.store.Store;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where and how files are written.
 *
 * @param prefix what its files' names begin with
 * @param columnOrder names for the source's columns; none to keep theirs
 * @param folderForEachTable whether each table gets a folder of its name inside the folder
 * @param stateId names the job's memories, if it has any
 */
public record FileTarget(
    String folder,
    String prefix,
    List<String> columnOrder,
    Format format,
    boolean overwrite,
    boolean allowEmpty,
    boolean folderForEachTable,
    @Nullable String stateId) {
  static final String SUCCESS_MARKER = "_SUCCESS";
  static final String LEDGER = "_penstock";

  /** A table's name is escaped, so that it is one name which readers do not pass over. */
  String folderOf(String table) {
    return folderForEachTable
        ? Store.join(
            folder,
            Pattern.compile("^[_.]|[^\\p{L}\\p{N}_. -]")
                .matcher(table)
                .replaceAll(
                    odd ->
                        HexFormat.of()
                            .withUpperCase()
                            .withPrefix("%")
                            .formatHex(odd.group().getBytes(UTF_8))))
        : folder;
  }

  String ledgerFolder() {
    return Store.join(folder, LEDGER);
  }

  String stateFolder() {
    return Store.join(ledgerFolder(), "_state." + stateId);
  }
}
