/* ecsv_cells.h: whether the cells of an ECSV row are of the types that the header gives. */
#ifndef TABLE_DELIMITED_ECSV_CELLS_H
#define TABLE_DELIMITED_ECSV_CELLS_H

#include "table/delimited/text_rows.h"

row_check ecsv_check_cells;

#endif
