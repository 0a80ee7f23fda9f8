package io.penstock.files.write;

import io.penstock.engine.spi.Leftovers;
import io.penstock.files.ledger.RunFolder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;

/** What some runs, by their ids, have left in a folder. */
record LeftoverFiles(FileTarget target, Set<String> runs) implements Leftovers {
  @Override
  public Map<String, List<String>> list() {
    Map<String, List<String>> staged = new TreeMap<>();
    for (String run : runs) {
      String folder = target.ledger().folder(run).staging();
      int files = target.filesIn(List.of(folder)).size();
      if (files > 0) {
        staged.put(run, List.of(files + " files in " + folder));
      }
    }
    return staged;
  }

  @Override
  public void remove(String run, BooleanSupplier giveUp) {
    if (giveUp.getAsBoolean()) {
      Staging.of(target, run).clear();
    }
  }

  @Override
  public Map<String, String> rowsKnownByRecord() {
    Map<String, String> examples = new TreeMap<>();
    Set<String> folders = new TreeSet<>();
    for (String run : runs) {
      target.ledger().plan(run).stream()
          .flatMap(plan -> target.dataFolders(plan).stream())
          .forEach(folders::add);
    }
    target
        .filesBelow(folders)
        .forEach(path -> RunFolder.idIn(path).ifPresent(run -> examples.putIfAbsent(run, path)));
    return examples;
  }
}
