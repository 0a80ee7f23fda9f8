package io.penstock.files.parquet;

import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

/** A value of Parquet's that is not NULL. Only the method of its own type may be called. */
interface Cell {
  boolean getBoolean();

  int getInteger();

  long getLong();

  float getFloat();

  double getDouble();

  Binary getBinary();

  /** The current one of a flat column. */
  record InColumn(ColumnReader column) implements Cell {
    @Override
    public boolean getBoolean() {
      return column.getBoolean();
    }

    @Override
    public int getInteger() {
      return column.getInteger();
    }

    @Override
    public long getLong() {
      return column.getLong();
    }

    @Override
    public float getFloat() {
      return column.getFloat();
    }

    @Override
    public double getDouble() {
      return column.getDouble();
    }

    @Override
    public Binary getBinary() {
      return column.getBinary();
    }
  }

  record InGroup(Group group, int field, int index) implements Cell {
    @Override
    public boolean getBoolean() {
      return group.getBoolean(field, index);
    }

    @Override
    public int getInteger() {
      return group.getInteger(field, index);
    }

    @Override
    public long getLong() {
      return group.getLong(field, index);
    }

    @Override
    public float getFloat() {
      return group.getFloat(field, index);
    }

    @Override
    public double getDouble() {
      return group.getDouble(field, index);
    }

    @Override
    public Binary getBinary() {
      return group.getType().getType(field).asPrimitiveType().getPrimitiveTypeName()
              == PrimitiveType.PrimitiveTypeName.INT96
          ? group.getInt96(field, index)
          : group.getBinary(field, index);
    }
  }
}
