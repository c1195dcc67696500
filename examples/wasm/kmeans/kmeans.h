// The arithmetic of k-means. Rows and centroids have the table's columns.
#ifndef KMEANS_H
#define KMEANS_H

#include "guagua.h"

// A tally is what a pass over some rows learns about a set of centroids.
typedef struct {
  guagua_f64s sums, counts;  // of each cluster's rows
  double inertia;            // the sum of squared distances to the nearest centroids
  guagua_f64s outlier;       // the row that is farthest from its centroid
  double outlier_distance;
} tally;

// An assignment gives each row's nearest centroid, and its squared distance.
typedef struct {
  guagua_i32s cluster;
  guagua_f64s distance;
} assignment;

static inline size_t row_count(guagua_f64s rows) { return rows.length / guagua_job->table.columns; }

static inline guagua_f64s row_at(guagua_f64s rows, size_t i) {
  return (guagua_f64s){rows.data + i * guagua_job->table.columns, guagua_job->table.columns};
}

void copy(guagua_f64s to, guagua_f64s from);

// The answer lasts until the next call.
assignment assign(guagua_f64s rows, guagua_f64s centroids);

tally new_tally(size_t k);
void clear_tally(tally *t);
void add_rows(tally *t, guagua_f64s rows, guagua_f64s centroids);
void add_tally(tally *t, const tally *other);

// Takes one of Lloyd's steps, and reports whether any centroid moved.
bool move_centroids(guagua_f64s centroids, const tally *t);

// Clusters a sample several times, and gives the best centroids found.
void choose_start(guagua_f64s centroids, guagua_f64s sample, int tries, tally *scratch);

#endif
