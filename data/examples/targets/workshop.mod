# How many chairs and tables to make from the wood and the hours at hand.
var chairs >= 0, integer;
var tables >= 0, integer;

maximize profit: 20 * chairs + 55 * tables;

subject to wood: 2 * chairs + 7 * tables <= 40;
subject to hours: 3 * chairs + 4 * tables <= 33;
