/* Which moments have something to tell, whatever the view. */
#ifndef MODEL_NEWS_H
#define MODEL_NEWS_H

#include "model/state.h"

bool news_at(struct lens lens);

#endif
