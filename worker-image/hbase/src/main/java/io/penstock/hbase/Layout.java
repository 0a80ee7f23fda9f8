package io.penstock.hbase;

import static java.util.stream.Collectors.joining;

import io.penstock.engine.schema.TableDefinition;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** A table's families, and the keys at which its second and later regions begin. */
record Layout(List<ColumnFamilyDescriptor> families, List<byte[]> splits) {
  static final String PRODUCT = "hbase";

  private static final String FAMILY = "families";
  private static final String SPLIT = "splits";
  private static final int MOST_SPLITS_SHOWN = 5;

  /** That of an HBase source, or else one region with the families of some columns. */
  static Layout of(TableDefinition source, List<String> columns) {
    List<ColumnFamilyDescriptor> carried =
        decode(source, FAMILY).stream()
            .map(bytes -> Failable.get(() -> ColumnFamilyDescriptorBuilder.parseFrom(bytes)))
            .toList();
    return new Layout(
        carried.isEmpty()
            ? columns.stream()
                .filter(name -> name.contains(":"))
                .map(name -> StringUtils.substringBefore(name, ':'))
                .distinct()
                .map(ColumnFamilyDescriptorBuilder::of)
                .toList()
            : carried,
        decode(source, SPLIT));
  }

  /** A family's own key is wrapped in its cluster's, so the destination makes another. */
  List<TableDefinition.Trait> traits() {
    return Stream.concat(
            families.stream()
                .map(
                    family ->
                        trait(
                            FAMILY,
                            ColumnFamilyDescriptorBuilder.toByteArray(
                                ColumnFamilyDescriptorBuilder.newBuilder(family)
                                    .setValue(
                                        Bytes.toBytes(ColumnFamilyDescriptorBuilder.ENCRYPTION_KEY),
                                        (byte[]) null)
                                    .build()))),
            splits.stream().map(key -> trait(SPLIT, key)))
        .toList();
  }

  TableDescriptor descriptor(TableName name) {
    return TableDescriptorBuilder.newBuilder(name).setColumnFamilies(families).build();
  }

  /** For a plan, in the words of HBase's shell. */
  String statement(TableName name) {
    return "create '"
        + name
        + "', "
        + families.stream()
            .map(ColumnFamilyDescriptor::toStringCustomizedValues)
            .collect(joining(", "))
        + (splits.isEmpty()
            ? ""
            : splits.stream()
                .limit(MOST_SPLITS_SHOWN)
                .map(key -> '"' + Bytes.toStringBinary(key) + '"')
                .collect(
                    joining(
                        ", ",
                        ", SPLITS => [",
                        splits.size() > MOST_SPLITS_SHOWN
                            ? ", and " + (splits.size() - MOST_SPLITS_SHOWN) + " more]"
                            : "]")));
  }

  private static TableDefinition.Trait trait(String kind, byte[] content) {
    return new TableDefinition.Trait(
        TableDefinition.Trait.Place.OPTIONS, kind, HexFormat.of().formatHex(content));
  }

  private static List<byte[]> decode(TableDefinition source, String kind) {
    return source.traits().stream()
        .filter(trait -> source.product().equals(PRODUCT) && trait.kind().equals(kind))
        .map(trait -> HexFormat.of().parseHex(trait.sql()))
        .toList();
  }
}
